# --format and -o, and several inputs.

load helpers
load formats

# main calls work and idle; a second command is in work, and in code that has no name.
stacks() {
	library app main work idle
	mkrecording <<-EOF
		header hostname=$(uname -n) osrelease=6.1.0 cmdline=perf,record,-g sample_time=5,9007199254740993
		event name=cpu-clock fields=+chain
		$(process 7 server app)
		$(process 8 client app)
		sample pid=7 ip=0x10110 period=100 chain=USER,0x10110,0x10010 times=3
		sample pid=7 ip=0x10120 period=100 chain=USER,0x10120,0x10020 times=2
		sample pid=7 ip=0x10210 period=100 chain=USER,0x10210,0x10010
		sample pid=8 ip=0x10110 period=150 chain=USER,0x10110 times=2
		sample pid=8 ip=0x10900 period=100 chain=USER,0x10900,0x10110
		lost_samples count=4
	EOF
}

two_events() {
	library app main work
	mkrecording <<-EOF
		event name=cycles:u type=hardware
		event name=page-faults config=2
		$1
		$(process 7 server app)
		sample pid=7 ip=0x10010 event=0 period=30 times=2
		sample pid=7 ip=0x10110 event=0 period=40
		sample pid=7 ip=0x10110 event=1 period=5
	EOF
}

pprof() {
	go tool pprof -symbolize=none "$@"
}

@test "json has the rows, exact sums, metadata and notes" {
	stacks
	report --format json
	assert_equal "$(json '.events[0].rows[] | [.key[], .samples, .period, .children_period, .overhead] | join(" ")')" \
		"$(printf '%s\n' "server app main 0 0 600 0" "server app work 5 500 500 50" "client app work 2 300 400 30" \
			"client app 0x0000000000001900 1 100 100 10" "server app idle 1 100 100 10")"
	assert_equal "$(json '.events[0] | [.name, .unit, .samples, .period, .lost_samples]')" '["cpu-clock","nanoseconds",9,1000,4]'
	assert_equal "$(json '.recordings[0] | [.os_release, .command_line]')" '["6.1.0",["perf","record","-g"]]'
	assert_contains "$output" '"last_sample_ns":9007199254740993'
	assert_contains "$(json '.notes[]')" "4 samples of 'cpu-clock'"
	assert_contains "$(json '.notes[]')" "no symbol names"
}

@test "json keeps every member of version 1, with its type and value" {
	stacks
	report --format json
	local members='del(.notes, .recordings[0].hostname) | [paths(type != "object" and type != "array") as $path | [$path, getpath($path)]]'
	assert_equal "$(json --argjson stored "$(jq "$members" "$ROOT/tests/data/report-v1.json")" "\$stored - ($members)")" "[]"
}

@test "the schema's page names every member" {
	stacks
	report --format json
	for member in $(json 'del(.events[].rows[].key[]) | [paths[] | strings] | unique[]'); do
		grep -qF "\`$member\`" "$ROOT/Documentation/json.md" || fail "$member is not documented"
	done
}

@test "keys, fields and filters mean what they do in the table" {
	stacks
	local options=(--no-children -s "pid,symoff" -c server --percent-limit 15)
	report "${options[@]}" --show-cpu-utilization --format json
	assert_equal "$(json '.filters, (.events[0] | .selected_period, (.rows[] | [.key[], .overhead_us, .overhead_us_period]))')" \
		"$(printf '%s\n' '["--comms=server"]' 600 '["7:server","work+0x10",30,300]' '["7:server","work+0x20",20,200]')"
	report "${options[@]}" --format folded
	assert_output <<-EOF
		7:server;main+0x10;work+0x10 300
		7:server;main+0x20;work+0x20 200
	EOF
}

@test "every key that the recording allows works in every format" {
	stacks
	local key format tried=0
	for key in $("$MAPS_REPORT" --help | sed -n '/^Keys/,/^$/s/^  \([a-z_0-9]\+\) .*/\1/p'); do
		"$MAPS_REPORT" -s "$key" --no-children -g none -F "period,$key" -q -i perf.data >table 2>/dev/null || continue
		"$MAPS_REPORT" -s "$key" --no-children -q -i perf.data -o out.json
		assert_equal "$key $(jq -r '.events[0].rows[].period' out.json | sort -n)" "$key $(awk 'NF { print $1 }' table | sort -n)"
		for format in csv pprof folded; do
			"$MAPS_REPORT" -s "$key" -q -i perf.data --format $format -o out
		done
		assert_equal "$key $(awk '{ sum += $NF } END { print sum }' out)" "$key 1000"
		tried=$((tried + 1))
	done
	((tried > 12))
}

@test "csv follows RFC 4180, and no name is a formula" {
	mkrecording <<-'EOF'
		event name=cpu-clock
		comm pid=1 name==1+2
		comm pid=2 name=a,\x22b\x22
		comm pid=3 name=@x\x0ay\xff
		comm pid=4 name=\x20-1
		repeat 4
		sample pid=i+1 period=4-i
		end
	EOF
	report -s comm --format csv
	assert_equal "$output" "$(printf '%s\r\n' event,comm,samples,period,overhead "cpu-clock,\"'=1+2\",1,4,40.00" \
		'cpu-clock,"a,""b""",1,3,30.00' "cpu-clock,\"'@x\\x0ay\\xff\",1,2,20.00" "cpu-clock,\"'-1\",1,1,10.00")"
	report -s comm --format json
	assert_equal "$(json '[.events[0].rows[].key.comm]')" '["=1+2","a,\"b\"","@x\\x0ay\\xff","-1"]'
}

@test "the names of events, and those in notes, are escaped in JSON too" {
	printf '%s\n' 'event name=e\x1b' 'mmap2 start=0x1000 name=/a\x1b' "sample ip=0x1000" | mkrecording
	report --format json
	assert_equal "$(json '.events[0].name')" 'e\x1b'
	assert_contains "$(json '.notes[]')" '/a\x1b'
}

@test "each member of a group is an event of its own" {
	two_events "group name=both"
	report -s sym --format csv
	assert_equal "${output//$'\r'/}" "$(printf '%s\n' event,symbol,samples,period,overhead \
		cycles:u,main,2,60,60.00 cycles:u,work,1,40,40.00 page-faults,work,1,5,100.00)"
	report --format json
	assert_equal "$(json '[.events[] | .group, .unit, (.rows | length)]')" '["both","events",2,"both","events",1]'
}

@test "folded stacks are sorted, merged, and weighed by period or by samples" {
	stacks
	report --format folded
	assert_output <<-EOF
		client;work 300
		client;work;[app] 100
		server;main;idle 100
		server;main;work 500
	EOF
	report --format folded -n -s dso,sym -c server
	assert_output <<-EOF
		app main;app idle 1
		app main;app work 5
	EOF
}

@test "folded stacks hold one event, and say which" {
	two_events
	report --format folded
	assert_output <<<$'server;main 60\nserver;work 40'
	assert_contains "$stderr" "hold one event, here 'cycles:u'"
	report --format folded --event page-faults
	assert_output <<<"server;work 5"
	assert_no_notes
	report --event cycles -F period,sym
	assert_rows <<<$'60 [.] main\n40 [.] work'
	report_exits 2 --event cycle
	assert_contains "$stderr" "there is no 'cycle', only 'cycles:u', 'page-faults'"
}

@test "flamegraph.pl draws folded stacks" {
	local tool
	tool=$(command -v flamegraph.pl || dpkg -L libdevel-nytprof-perl | grep -m1 'flamegraph\.pl$') || skip "flamegraph.pl is not installed"
	stacks
	report -o out.folded
	run --separate-stderr perl "$tool" out.folded
	assert_no_notes
	assert_contains "$output" "main (600 samples, 60.00%)"
}

@test "pprof reads the sums, stacks, labels and events" {
	require_command go
	stacks
	report -o out.pb.gz
	run pprof -top -unit=ns out.pb.gz
	assert_contains "$output" "4 samples of 'cpu-clock'"
	assert_equal "$(awk '/^ +[0-9]+(ns)? / { print $1, $4, $6 }' <<<"$output")" $'800ns 900ns work\n100ns 100ns [app]\n100ns 100ns idle\n0 600ns main'
	assert_contains "$(pprof -top -tagfocus=comm=client -sample_index=cpu-clock_samples out.pb.gz)" "accounting for 3, 33.33% of 9"
	two_events
	report -o out.pb.gz
	assert_contains "$(pprof -top -sample_index=page-faults out.pb.gz)" "100% of 5 total"
}

@test "pprof reads lines, inlined functions, mappings and build ids" {
	require_command go
	cat >hot.c <<-EOF
		static inline __attribute__((always_inline)) void inner(volatile int *p) { *p += 1; }
		void outer(volatile int *p)
		{
			inner(p);
		}
	EOF
	cc -O2 -g -fcf-protection=none -shared -nostdlib -Wl,--build-id=0x00112233445566778899aabbccddeeff00112233 -o hot hot.c
	mkrecording <<-EOF
		event name=cpu-clock
		mmap2 start=0x10000 size=0x10000 name=$PWD/hot build_id=00112233445566778899aabbccddeeff00112233
		sample ip=0x10000+0x$(nm hot | awk '$3 == "outer" { print $1 }')
	EOF
	report -o out.pprof
	run pprof -raw out.pprof
	assert_contains "$output" "inner $PWD/hot.c:1"
	assert_contains "$output" "outer $PWD/hot.c:4"
	assert_contains "$output" "$PWD/hot 00112233445566778899aabbccddeeff00112233 [FN][FL][LN][IN]"
	assert_contains "$(pprof -top out.pprof)" "inner (inline)"
}

@test "every format is the same at any number of threads" {
	library app f{0..39}
	mkrecording <<-EOF
		event name=cpu-clock fields=+chain
		$(for pid in 1 2 3; do process $pid job$pid app; done)
		repeat 60
		sample times=1000 pid=1+rand(3) period=1+rand(9) ip=0x10000+rand(0x3000) chain=USER,0x10000+rand(0x3000),0x10010+rand(9)*0x100,0x10010+rand(3)*0x100
		round
		end
	EOF
	for format in json csv folded pprof; do
		report --format $format -j1 -o one
		report --format $format -j4 -o four
		cmp one four
	done
	report -o out.json -s symoff --no-children
	assert_equal "$(jq '[.events[0].rows[].samples] | add' out.json)" 60000
	report -o out.folded -n
	assert_equal "$(awk '{ sum += $NF } END { print sum }' out.folded)" 60000
	assert_equal "$(cut -d' ' -f1 out.folded | sort | uniq -d)" ""
}

@test "a format refuses what it cannot honour" {
	stacks
	report_exits 2 --format json -t,
	assert_contains "$stderr" "--field-separator shapes the text"
	report_exits 2 --format csv -g
	report_exits 2 --format csv -t: -H --no-hierarchy
	report --format csv -H --no-hierarchy
	report_exits 2 --format folded -G
	report_exits 2 --format html --show-cpu-utilization
	report_exits 2 --format markdown
	report_exits 2 --format xml
}

@test "-o replaces a file through its link and keeps its mode" {
	stacks
	echo old >real
	chmod 640 real
	ln -s real link
	report -o link
	assert_output </dev/null
	[[ -L link && $(stat -c %a real) == 640 ]]
	report
	assert_equal "$(<real)" "$output"
	rm real
	report -o link
	[[ -L link && -s real ]]
	report -o - --format folded
	assert_contains "$output" "client;work 300"
}

@test "-o never overwrites an input" {
	stacks
	ln perf.data other-name
	cksum perf.data app >sums
	for path in perf.data ./other-name app; do
		report_exits 2 -o $path
		assert_contains "$stderr" "would overwrite the input"
	done
	STDIN=perf.data report_exits 2 -i - -o perf.data
	assert_equal "$(cksum perf.data app)" "$(<sums)"
}

@test "a failure leaves the old file, and nothing else" {
	stacks
	mkdir out
	echo good >out/report.json
	report_exits 2 -i missing -o out/report.json
	# shellcheck disable=SC2016
	run -2 bash -c 'ulimit -f 1; exec "$0" -i perf.data -o out/report.json' "$MAPS_REPORT"
	assert_contains "$output" "cannot write 'out/report.json': File too large"
	assert_equal "$(ls -A out) $(<out/report.json)" "report.json good"
	report_exits 2 -o nowhere/report.json
}

@test "a full disk is exit 2, and a closed pipe is quiet" {
	stacks
	for format in json csv folded pprof; do
		report_exits 2 --format $format -o /dev/full
		assert_contains "$stderr" "No space left on device"
	done
	exec {closed}> >(:)
	wait $!
	"$MAPS_REPORT" -q -i perf.data --format json 1>&"$closed" 2>errors
	[[ ! -s errors ]]
}

@test "several inputs merge, each resolved against its own maps, threads and kernel" {
	library first alpha shared
	library second beta shared
	for name in first second; do
		mkrecording $name.data <<-EOF
			$([[ $name == second ]] && echo "event name=page-faults config=2")
			event name=cpu-clock fields=+chain
			default event=$([[ $name == second ]] && echo 1 || echo 0)
			comm pid=1 name=only_$name
			$(process 7 job $name)
			comm pid=7 tid=8 name=$name
			ksymbol start=0xffffffffa0000000 size=0x100 name=bpf_$name
			sample pid=7 ip=0x10010 chain=USER,0x10010,0x10110 times=3
			sample pid=7 tid=8 ip=0x10110 chain=USER,0x10110 times=2
			sample pid=7 mode=kernel ip=0xffffffffa0000010 chain=KERNEL,0xffffffffa0000010
		EOF
	done
	report -i first.data -i second.data --format folded
	assert_output <<-EOF
		first;shared 2
		job;bpf_first 1
		job;bpf_second 1
		job;shared;alpha 3
		job;shared;beta 3
		second;shared 2
	EOF
	report -i first.data -i second.data --no-children -g none -F sample,comm
	assert_rows <<<$'8 job\n2 first\n2 second'
	report -i first.data -i first.data -i second.data -g none -F overhead_children,sample,dso,sym -d first
	assert_rows <<<$'55.56% 4 [.] shared\n33.33% 6 [.] alpha'
}

@test "an empty one of several inputs gets a note, and hides none of the others" {
	mkrecording <<<$'event name=e fields=+chain\nsample period=5'
	mkrecording idle.data <<<$'event name=e\ncomm name=idle'
	report -i idle.data -i perf.data --format json
	assert_equal "$(json '.events[] | [.period, .stacks]')" '[5,"fp"]'
	assert_contains "$stderr" "idle.data has no samples: it holds only"
	refute_contains "$stderr" callers
	refused "idle.data has no samples" -i idle.data -i idle.data
}

@test "several inputs keep a group together" {
	two_events "group name=both"
	mkrecording other.data <<-EOF
		event name=page-faults config=2
		$(process 9 server app)
		sample pid=9 ip=0x10010 period=7
	EOF
	report -i perf.data -i other.data -F period,sym
	assert_rows <<<$'60 7 [.] main\n40 5 [.] work'
	report -i perf.data -i perf.data -F period,sym
	assert_rows <<<$'120 0 [.] main\n80 10 [.] work'
	report -i other.data -i perf.data -F period,sym
	assert_rows <<<$'7 [.] main\n5 [.] work\n60 [.] main\n40 [.] work'
}

@test "several inputs of public recordings add up" {
	require_corpus
	local one=$CORPUS/quipper-callgraph-3.8.data two=$CORPUS/quipper-systemwide-3.8.data
	local sums='[.[].events[] | .name as $name | .rows[] | select(.period > 0) | [$name, .key, .period]] | group_by(.[:2]) | map([.[0][:2], (map(.[2]) | add)])'
	report -i "$one" -o one.json
	report -i "$two" -o two.json
	report -i "$one" -i "$two" -o both.json
	assert_equal "$(jq -s "$sums" both.json)" "$(jq -s "$sums" one.json two.json)"
}

@test "branches, memory accesses and tracepoint fields reach every format" {
	require_corpus
	local options total
	for options in "quipper-branch-4.14.data" "quipper-mem-weight-struct-5.17.data --mem-mode" \
		"simpleperf-arm64-tracepoint.data -s trace"; do
		read -ra options <<<"$CORPUS/$options"
		report -i "${options[@]}" --no-group -o out.json
		total=$(jq '.events[0].selected_period' out.json)
		assert_equal "$(jq '[.events[0].rows[].period] | add' out.json)" "$total"
		report -i "${options[@]}" --format folded
		assert_equal "$(awk '{ sum += $NF } END { printf "%.0f", sum }' <<<"$output")" "$total"
		for format in csv pprof html; do
			report -i "${options[@]}" -o out.$format
		done
		assert_contains "$(head -1 out.csv)" "$(jq -r '.keys | join(",")' out.json)"
	done
}

@test "a tracepoint's field does not hide the key of its name, and can be compared" {
	record -e sched:sched_process_exec -o perf.data true || skip "tracepoints cannot be recorded here"
	report -s pid,trace_fields -o out.json
	assert_equal "$(jq -c '.events[0].rows[0].key | [(.pid | test("^[0-9]+:true$")), (.["trace.pid"] | test("^[0-9]+$")),
		(.filename | endswith("/true"))]' out.json)" "[true,true,true]"
	refused "was made with --raw-trace" diff out.json perf.data -s trace_fields --raw-trace
	report diff out.json perf.data -s trace_fields --format json
	assert_equal "$(json '[.keys[:2], .events[0].rows[].presence]')" '[["filename","trace.pid"],"both"]'
}

@test "folded stacks are those that perf script prints" {
	cc -O0 -o subject "$WORKLOADS/gate_subject.c"
	record -e cpu-clock:u -g -o perf.data ./subject 15 100 >/dev/null
	report --format folded --no-inline -d subject -S checksum,chase,divide
	[[ $output ]]
	assert_equal "$(awk '{ sub(/.*;main/, "main"); sums[$1] += $2 } END { for (stack in sums) if (stack ~ /^main/) print stack, sums[stack] }' <<<"$output" | sort)" \
		"$("$PERF" script -i perf.data --no-inline -F period,ip,sym | awk -v RS= '$3 ~ /^(checksum|chase|divide)$/ && $5 == "main" { sums["main;" $3] += $1 }
			END { for (stack in sums) print stack, sums[stack] }' | sort)"
	assert_contains "$output" "main;checksum "
}
