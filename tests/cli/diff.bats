# The comparison of runs, and the gate.

load helpers
load formats

setup_file() {
	isolate
	library app f{0..3}
}

setup() {
	isolate
	cp "$BATS_FILE_TMPDIR/app" .
}

# run_of NAME SAMPLES...: NAME.data has that many samples, a millisecond each, in each function.
run_of() {
	local name=$1 count index=0
	shift
	{
		echo "event ${EVENT:-name=cpu-clock}"
		process 7 job "${PROGRAM:-app}"
		for count; do
			((count == 0)) || echo "sample pid=7 ip=0x10010+$index*0x100 period=${PERIOD:-1000000} times=$count"
			index=$((index + 1))
		done
		echo "${MORE:-}"
	} | mkrecording "$name.data"
}

changes() {
	json '.events[0] | .total, .rows[] | [((.key // {})[]), .old, .new, .presence, .verdict] | join(" ")'
}

@test "a uniform slowdown shows as one, with intervals" {
	run_of old 4000 1000
	run_of new 6000 1500
	report diff old.data new.data
	assert_output <<-EOF
		# Event 'cpu-clock': self cost of a run, from 1 old and 1 new
		#
		#    Old     New  Change          Interval  Verdict  Shared Object  Symbol
		  5.00 s  7.50 s  +50.0%  +44.3% to +56.0%  grew     (total)
		  4.00 s  6.00 s  +50.0%  +43.6% to +56.7%  grew     app            f0
		  1.00 s  1.50 s  +50.0%  +37.4% to +63.8%  grew     app            f1

		# Intervals allow for sampling error only, at 95% confidence over 3 comparisons.
	EOF
	assert_no_notes
	mv old.data perf.data.old
	mv new.data perf.data
	report_exits 1 diff --fail-above 40%
	assert_contains "$output" "FAILED: 2 of 3 costs grew by more than 40% beyond noise"
	assert_contains "$output" "app f0: cpu-clock went from 4.00 s to 6.00 s, at least +43.6%"
	assert_contains "$stderr" "sampling error only"
	report diff --fail-above 45
	assert_contains "$output" "Passed"
}

@test "one function fails the gate though the total does not" {
	run_of old 4000 400
	run_of new 3700 800
	report_exits 1 diff old.data new.data --fail-above 25% -o out.json
	assert_contains "$stderr" "FAILED: app f1: cpu-clock went from 400.00 ms to 800.00 ms"
	assert_equal "$(jq -c '[.failures, .events[0].total.verdict, .events[0].rows[].verdict]' out.json)" '[1,"within noise","failed","shrank"]'
}

@test "neither a few samples nor a tiny row fail the gate" {
	run_of old 10 3
	run_of new 18 9
	report diff old.data new.data --fail-above 0
	run_of old 50000 100
	run_of new 50000 400
	report diff old.data new.data --fail-above 25
	refute_contains "$output" f1
	assert_contains "$output" "Rows below 1%, which --percent-limit 0 shows: 1"
	report_exits 1 diff old.data new.data --fail-above 25 --min-share 0.5 --percent-limit 50
	assert_contains "$(rows)" "FAILED app f1"
}

@test "the spread between runs widens the intervals" {
	local i steady=(1000 1010 990 1000) wild=(400 1600 700 1300)
	for i in 0 1 2 3; do
		run_of "steady$i" "${steady[i]}"
		run_of "wild$i" "${wild[i]}"
		run_of "new$i" $((steady[i] * 3 / 2))
	done
	report_exits 1 diff steady?.data --vs new?.data --fail-above 25
	assert_no_notes
	report diff wild?.data --fail-above 25 --vs new?.data --format json
	assert_equal "$(json '.events[0].total | [.change, .verdict, .old_runs[0]]')" '[50,"within noise",400000000]'
	# What one run alone had is no regression.
	run_of new0 1500 900
	report diff steady?.data --vs new?.data --fail-above 200
}

@test "different frequencies compare by cost" {
	PERIOD=10000000 run_of old 300 100
	PERIOD=250000 run_of new 12000 8000
	report diff old.data new.data --format json
	assert_equal "$(changes)" "4000000000 5000000000 both grew
app f1 1000000000 2000000000 both grew
app f0 3000000000 3000000000 both within noise"
}

@test "a few samples with long periods count as few" {
	export EVENT="name=page-faults config=2" PERIOD=1
	MORE="sample pid=7 ip=0x10010 period=50000 times=2" run_of old 2000
	MORE="sample pid=7 ip=0x10010 period=50000 times=4" run_of new 2000
	report diff old.data new.data --fail-above 10
	report -i old.data -o old.json
	report -i new.data -o new.json
	report diff old.json new.json --fail-above 10
}

@test "rows pair across moved code, clones, hashes and a renamed program" {
	library server-1.2 parse.isra.0 emit emit.cold _ZN4core3fmt5write17h0123456789abcdefE dropped
	library daemon added emit.part.3.llvm.9917 _ZN4core3fmt5write17hfedcba9876543210E parse.constprop.1
	PROGRAM=server-1.2 PERIOD=1 run_of old 500 300 100 200 60 0 7
	PROGRAM=daemon PERIOD=1 run_of new 70 400 200 500 0 3 0 4
	report diff old.data new.data --format json
	assert_equal "$(changes)" "1167 1177 both within noise
daemon added 0 70 new grew
daemon dropped 60 0 gone shrank
daemon parse 500 500 both within noise
daemon emit 400 400 both within noise
daemon core::fmt::write 200 200 both within noise
daemon [unknown] 7 7 both within noise"
	assert_contains "$stderr" "the dso 'server-1.2' is taken to be 'daemon'"
	local expected
	expected=$(changes)

	report diff old.data new.data -s dso --format json
	assert_equal "$(changes | tail -n +2)" "daemon 1167 1177 both within noise"
	report diff old.data new.data -s sym --no-demangle --format json
	assert_contains "$(changes)" "_ZN4core3fmt5writeE 200 200"

	report -i old.data -o old.json
	rm server-1.2 old.data
	report diff old.json new.data --format json
	assert_equal "$(changes)" "$expected"
}

@test "a program with another name in each run is one, and can fail" {
	local run side name cost
	for run in "old xyz 100" "old qrs 100" "old hij 100" "new uvw 300" "new klm 300" "new ghi 300"; do
		read -r side name cost <<<"$run"
		cp app "encode_$name"
		cp app "decode_$name"
		MORE="$(process 8 job "decode_$name")"$'\n'"sample pid=8 ip=0x10010 period=1000000 times=$((400 - cost))" \
			PROGRAM=encode_$name run_of "${side}_$name" "$cost"
	done
	report_exits 1 diff old_*.data --vs new_*.data --fail-above 25
	assert_contains "$output" "encode_ghi f0: cpu-clock went from 100.00 ms to 300.00 ms"
}

@test "a small helper does not take the place of a renamed program" {
	local name
	for name in app_base head app_probe; do
		cp app $name
	done
	PROGRAM=app_base run_of old 1000
	PROGRAM='head' run_of plain 1000
	MORE="$(process 8 job app_probe)"$'\nsample pid=8 ip=0x10010 period=1000000 times=2' PROGRAM='head' run_of new 1000
	report diff old.data new.data --fail-above 25
	report diff old.data --vs new.data plain.data --fail-above 25
}

@test "a cut baseline is refused if its names are not as stable as today's" {
	run_of run 9000 400
	report -i run.data -o run.json -s dso,sym --stable-names --percent-limit 5
	sed -i 's/"f0"/"main.run.func1"/' run.json
	refused "save it with --stable-names" diff run.json run.data
}

@test "sibling libraries keep their own successors" {
	local name
	for name in libfoo{2,3}.so.{1,2}; do
		cp app "$name"
	done
	MORE="$(process 8 job libfoo3.so.1)"$'\nsample pid=8 ip=0x10010 period=1000000 times=300' \
		PROGRAM=libfoo2.so.1 run_of old 100
	MORE="$(process 8 job libfoo3.so.2)"$'\nsample pid=8 ip=0x10010 period=1000000 times=100' \
		PROGRAM=libfoo2.so.2 run_of new 300
	report_exits 1 diff old.data new.data --fail-above 25
	assert_contains "$output" "libfoo2.so.2 f0: cpu-clock went from 100.00 ms to 300.00 ms"
}

@test "unrelated libraries do not pair, and threads pair by name" {
	library liba.so one
	library libb.so two
	PROGRAM=liba.so run_of old 100
	PROGRAM=libb.so MORE="$(process 99 job libb.so)"$'\nsample pid=99 ip=0x10010 period=1000000 times=5' run_of new 100
	report diff old.data new.data --format json
	assert_equal "$(json '[.renamed[], .events[0].rows[].presence]')" '["new","gone"]'
	report diff old.data new.data -s pid --format json
	assert_equal "$(changes | tail -n +2)" "job 100000000 105000000 both within noise"
}

@test "children count a sample once, though its stack has two clones of a function" {
	library old-app main work leaf
	library new-app main work leaf work.part.0
	export EVENT="name=cpu-clock fields=+chain"
	PROGRAM=old-app MORE="sample pid=7 ip=0x10210 chain=USER,0x10210,0x10110,0x10010 times=900" run_of old
	PROGRAM=new-app MORE="sample pid=7 ip=0x10210 chain=USER,0x10210,0x10310,0x10110,0x10010 times=900" run_of new
	report diff old.data new.data --children --fail-above 10 --format json -s sym
	assert_equal "$(changes | grep work)" "work 900 900 both within noise"

	report -i new.data -o new.json
	report diff old.data new.json
	report_exits 2 diff old.data new.json --children
	assert_contains "$stderr" "save reports with --stable-names"
	report -i new.data -o new.json --stable-names
	report diff old.data new.json --children --format json
	assert_contains "$(changes)" "work 900 900 both"
}

@test "a baseline cut at a percentage does not make its small rows look new" {
	run_of old 9000 400
	run_of new 9000 440
	report -i old.data -o old.json -s dso,sym --stable-names --percent-limit 5
	report diff old.json new.data --fail-above 10
	assert_contains "$(rows)" "? 440.00 ms ? "
	run_of new 9000 900
	report_exits 1 diff old.json new.data --fail-above 10
	report -i old.data -o old.json --percent-limit 5
	report_exits 2 diff old.json new.data
	assert_contains "$stderr" "lacks the rows below its --percent-limit"
}

@test "the stored report of version 1 can be compared" {
	local stored=$ROOT/tests/data/report-v1.json
	report diff "$stored" "$stored" --format json
	assert_equal "$(changes)" "1000 1000 both within noise
app work 800 800 both within noise
app [unknown] 100 100 both within noise
app idle 100 100 both within noise"
	{ printf '\xef\xbb\xbf' && jq -S '.later = 1' "$stored" | sed 's/$/\r/'; } >resaved
	report diff "$stored" resaved
	assert_contains "$(rows)" "800.00 ns 800.00 ns +0.0%"
}

@test "a saved report that is not whole is refused, with the cause" {
	local stored=$ROOT/tests/data/report-v1.json edit message
	while IFS='|' read -r edit message; do
		jq "$edit" "$stored" >bad.json
		report_exits 2 diff "$stored" bad.json
		assert_contains "$stderr" "$message"
	done <<-'EOF'
		.version = 2|of version 2
		[.]|not a report saved with --format json
		del(.events[0].rows[1])|is not the sum of the rows
		.events[0].rows[0].period = -1|'period' is missing, or is not a number
		.events[0].rows[0].key = 3|'key' is missing
		.events[0].rows[0] = null|'key' is missing
		.events = {}|'events' is missing
		.filters = ["--comms=sh"]|the filters differ
	EOF
	head -c 700 "$stored" >bad.json
	report_exits 2 diff "$stored" bad.json
	assert_contains "$stderr" "it is not JSON"
	report_exits 2 diff "$stored" "$stored" -s srcline
	assert_contains "$stderr" "has no key 'srcline'"
	report_exits 2 diff "$stored" "$stored" -c server
	assert_contains "$stderr" "--comms=server cannot be applied to the saved report"
}

@test "different events are refused, and ways of sampling one are not" {
	EVENT="name=cycles:P type=hardware" run_of old 100
	EVENT="name=cycles:ppp type=hardware" run_of precise 100
	EVENT="name=cycles:u type=hardware" run_of user 100
	run_of clock 100
	report diff old.data precise.data
	report_exits 2 diff old.data user.data
	report_exits 2 diff old.data clock.data
	assert_contains "$stderr" "no event in common: old.data has 'cycles:P', but clock.data has 'cpu-clock'"
	EVENT=$'name=cpu-clock\nevent name=page-faults config=2' MORE="sample pid=7 event=1" run_of two 100
	report diff clock.data two.data
	assert_contains "$stderr" "'page-faults' is not compared: clock.data does not have it"
}

@test "lost samples, damage and filters that match nothing give no verdict" {
	run_of old 1000
	MORE="lost_samples count=1000" run_of new 1000
	report_exits 2 diff old.data new.data --fail-above 25
	assert_contains "$stderr" "no verdict: new.data lost 50.0% of its samples"
	report diff old.data new.data
	assert_contains "$stderr" "about 50% too low"
	head -c 20000 old.data >cut.data
	report_exits 2 diff cut.data cut.data --fail-above 25
	assert_contains "$stderr" "no verdict"
	report_exits 3 diff cut.data cut.data
	report_exits 2 diff old.data old.data --fail-above 25 -c nobody
}

@test "csv and markdown keep names as text" {
	# shellcheck disable=SC2016
	MORE=$'comm pid=8 name==a|`b`@c\nsample pid=8 period=1000000 times=100' run_of new 100
	run_of old 100
	report diff old.data new.data -s comm --format csv
	assert_equal "$(cut -d, -f1-6,9- <<<"${output//$'\r'/}")" "event,kind,comm,old,new,change,verdict,presence,judged
cpu-clock,total,,100000000.00,200000000.00,100.00,grew,both,true
cpu-clock,row,\"'=a|\`b\`@c\",0.00,100000000.00,,grew,new,true
cpu-clock,row,job,100000000.00,100000000.00,0.00,within noise,both,true"
	report_exits 1 diff old.data new.data -s comm --format markdown --fail-above 200
	assert_contains "$output" "### FAILED: 1 of 3 costs"
	# shellcheck disable=SC2016
	assert_contains "$output" '| **FAILED** | `` =a\|`b`@c `` |'
}

@test "bad usage is named" {
	run_of old 10
	report_exits 2 diff old.data
	report_exits 2 diff old.data old.data old.data
	assert_contains "$stderr" "OLD... --vs NEW..."
	report_exits 2 diff --vs old.data
	report_exits 2 diff old.data old.data --format folded
	report_exits 2 diff old.data old.data --children
	assert_contains "$stderr" "record with -g"
	report -i old.data -o old.json
	report_exits 2 diff old.json old.data -o old.json
	assert_contains "$stderr" "would overwrite the input"
}

@test "the schema's page names every member of a comparison" {
	run_of old 10
	report diff old.data old.data --format json
	for member in $(json 'del(.events[].rows[].key[]) | [paths[] | strings] | unique[]'); do
		grep -qF "\`$member\`" "$ROOT/Documentation/json.md" || fail "$member is not documented"
	done
}

@test "branches compare with branches only" {
	EVENT="name=cycles type=hardware fields=+branches branch_type=any" PERIOD=1 \
		MORE=$'header branch_stack\nsample pid=7 ip=0x10010 branches=0x10010:0x10110,0x10110:0x10210 times=9' run_of old
	report -i old.data -o old.json
	report diff -b old.json old.data --format json -s symbol_from,symbol_to
	assert_equal "$(changes | sort)" $'18 18 both within noise\nf0 f1 9 9 both within noise\nf1 f2 9 9 both within noise'
	report_exits 2 diff old.json old.data -s comm
	assert_contains "$stderr" "old.json counts branches, but old.data counts events"
}

@test "a percentage in --time is of each run's own duration" {
	MORE=$'repeat 1000\nsample pid=7 ip=0x10010 time=1000+i*9\nend' run_of old
	MORE=$'repeat 3000\nsample pid=7 ip=0x10010 time=90000+i*3\nend' run_of new
	report_exits 1 diff old.data new.data --time 0%-50% --fail-above 10 --format json
	assert_contains "$(changes)" "f0 500 1500 both failed"
}

@test "with children, the total is of the samples that pass --symbol-filter" {
	export EVENT="name=cpu-clock fields=+chain"
	local wanted="sample pid=7 ip=0x10110 chain=USER,0x10110,0x10010 times=900"
	MORE=$wanted run_of old 1
	MORE=$wanted run_of new 900
	report diff old.data new.data --children --symbol-filter f1 --fail-above 10
	report -i new.data --symbol-filter f1 --stable-names -o new.json
	report diff new.json new.json
}

@test "a caller that --symbol-filter picks fails the gate in every format" {
	export EVENT="name=cpu-clock fields=+chain"
	local call="sample pid=7 ip=0x10110 chain=USER,0x10110,0x10010"
	MORE="$call times=1000" run_of old
	MORE="$call times=3000" run_of new
	for format in text json html; do
		report_exits 1 diff old.data new.data --children --symbol-filter f0 --fail-above 25 --format "$format"
	done
}

@test "a saved report that was made otherwise than the other run is refused" {
	EVENT="name=cpu-clock fields=+chain" run_of old 100
	report -i old.data -i old.data -o twice.json
	refused "twice.json is the sum of 2 recordings" diff twice.json old.data
	report -i old.data --no-inline --stable-names -o plain.json
	report diff plain.json old.data
	refused "made with --no-inline" diff plain.json old.data --children
	report -i old.data -s srcline --full-source-path -o paths.json
	refused "made with --full-source-path" diff paths.json old.data -s srcline
	report diff paths.json old.data -s srcline --full-source-path
}

@test "generated code without names is one row, whatever its pid" {
	local pid
	for pid in 8 9; do
		MORE="mmap2 pid=$pid start=0x90000 name=//anon
			sample pid=$pid ip=0x90000 period=1000000 times=500" run_of "$pid" 100
	done
	report diff 8.data 9.data --fail-above 25 --format json
	assert_equal "$(json '[.events[0].rows[] | .key.symbol, .presence] | sort | join(" ")')" "[unknown] both both f0"
}

@test "a program whose name changes with every run is one" {
	local run
	for run in 1 2 3 4 5 6; do
		cp app "t-a$run"
		PROGRAM=t-a$run run_of "$run" 1000 $((run > 3 ? 500 : 100))
	done
	report_exits 1 diff {1,2,3}.data --vs {4,5,6}.data --fail-above 50
	assert_contains "$output" "f1: cpu-clock went from 100.00 ms to 500.00 ms"
}

@test "a filter that a new name escapes gives no verdict" {
	run_of old 1000
	cp app other
	PROGRAM=other run_of new 3000
	report_exits 2 diff old.data new.data -d app --fail-above 25
	assert_contains "$stderr" "no sample of new.data"
	report_exits 2 diff old.data old.data --vs old.data new.data -d app --fail-above 25
	report diff old.data new.data -d app
	assert_contains "$stderr" "no sample of new.data"
}

@test "events are compared though they share a name, or were empty when saved" {
	EVENT=$'name=e\nevent name=e' MORE="sample event=1 times=100" run_of old 100
	EVENT=$'name=e\nevent name=e' MORE="sample event=1 times=900" run_of new 100
	report_exits 1 diff old.data new.data --fail-above 25
	assert_contains "$output" "e #2 went from 100.00 ns to 900.00 ns"

	EVENT=$'name=e\nevent name=idle\nevent name=idle' MORE="sample event=2 times=900" run_of old 100
	report -i old.data -o old.json
	report diff old.json old.data --fail-above 25

	EVENT=$'name=e\nevent name=faults' run_of old 100
	EVENT=$'name=e\nevent name=faults' MORE="sample event=1 times=900" run_of new 100
	report -i old.data -o old.json
	report_exits 1 diff old.json new.data --fail-above 25
	assert_contains "$output" "faults went from 0 to 900"
}

@test "events that differ only in how they are sampled pair in their order" {
	EVENT=$'name=e/period=1/\nevent name=e/period=2/' MORE="sample event=1 times=100" run_of old 100
	EVENT=$'name=e/period=3/\nevent name=e/period=4/' MORE="sample event=1 times=900" run_of new 100
	report_exits 1 diff old.data new.data --fail-above 25
	assert_contains "$output" "e/period=2/ went from 100.00 ns to 900.00 ns"
}

@test "events of equal names pair, wherever they stand" {
	EVENT=$'name=e:pp\nevent name=e' MORE="sample event=1 times=900" run_of old 0
	EVENT=$'name=e\nevent name=e:pp' MORE="sample event=0 times=900" run_of new 0
	report diff old.data new.data --fail-above 25
	refute_contains "$output" e:pp
}

@test "the comparison itself says that a run is damaged" {
	run_of old 100
	MORE="bytes body=zeros:24" run_of new 100
	report_exits 3 diff old.data new.data --format markdown
	assert_contains "$output" "are incomplete"
	report_exits 3 -i new.data -o new.json
	report_exits 3 diff old.data new.json -q
	assert_contains "$stderr" "new.json is damaged"
}

@test "a saved event that lost all its samples gives no verdict" {
	EVENT=$'name=e\nevent name=lossy' MORE="sample event=1 times=100" run_of old 100
	EVENT=$'name=e\nevent name=lossy' MORE="lost_samples event=1 count=900" run_of new 100
	report -i new.data -o new.json
	report_exits 2 diff old.data new.json --fail-above 25
	assert_contains "$stderr" "lost 100.0%"
}

@test "the generated code of all processes is summed before a saved report is cut" {
	MORE=$'repeat 11\nmmap2 pid=50+i start=0x9000 name=//anon\nsample pid=50+i ip=0x9000 period=1000000 times=80\nend
		sample pid=50 ip=0x9000 period=1000000 times=120' run_of old 9000
	report -i old.data -s dso,symbol --stable-names --percent-limit 1 -o old.json
	report diff old.json old.data --fail-above 25
	report diff old.data old.data -d '[JIT]'
}

@test "what was counted differently is refused, but not what was only sampled so" {
	EVENT=name=cpu-clock/freq=100/u run_of old 100
	EVENT=name=cpu-clock/freq=400,call-graph=fp/u run_of new 100
	report diff old.data new.data

	run_of old 100
	EVENT="name=cpu-clock flags=+exclude_kernel" run_of new 100
	report -i new.data -o new.json
	report_exits 2 diff old.data new.json
	assert_contains "$stderr" "--all-user"

	EVENT="name=e fields=+weight,data_src,addr period=100" run_of old 100
	EVENT="name=e fields=+weight,data_src,addr period=400" run_of new 100
	report_exits 2 diff old.data new.data --mem-mode
	assert_contains "$stderr" "different rates"
}

@test "costs of children are compared only between stacks of one kind" {
	MORE="sample pid=7 ip=0x10010 chain=USER,0x10010,0x10110" EVENT="name=cpu-clock fields=+chain" run_of old
	MORE="sample pid=7 ip=0x10010 chain=USER,0x10010" EVENT="name=cpu-clock fields=+chain,+regs,+stack" run_of new
	report diff old.data new.data
	report -i new.data -s dso,symbol --stable-names -o new.json
	refused "are fp in old.data, but dwarf in new.json" diff old.data new.json --children

	run_of flat 1
	report -i flat.data -i old.data
	assert_contains "$stderr" "are fp in old.data, but none in an earlier input"
	report -i flat.data -i old.data --no-children -g none
	assert_no_notes
}

@test "a saved report is refused where it would differ from its own recording" {
	run_of run 100 100
	local case
	for case in "--no-demangle:" "-v:" "-S f0:-S f0" "-s pid,symbol --stable-names --percent-limit 1:" ":--mem-mode"; do
		# shellcheck disable=SC2086 # Several words.
		report -i run.data ${case%:*} -o run.json
		# shellcheck disable=SC2086
		report_exits 2 diff run.json run.data ${case#*:}
		assert_contains "$stderr" run.json
	done
}

@test "a row that some saved runs lack has no change" {
	run_of a 990 10
	run_of b 900 100
	report -i a.data -s dso,symbol --stable-names --percent-limit 2 -o a.json
	report diff a.json b.data --vs a.data b.data --format json
	assert_equal "$(json '.events[0].rows[] | select(.key.symbol == "f1") | .change')" null
}

@test "a note says so if one slow run keeps the gate from failing" {
	local run count=(1000 1010 990 3000 3100 20000)
	for run in {0..5}; do
		run_of "$run" "${count[run]}"
	done
	report diff {0,1,2}.data --vs {3,4,5}.data --fail-above 25
	assert_contains "$stderr" "every new run is past the threshold"
}
