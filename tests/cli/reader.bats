# The containers, encodings and sample layouts of perf.data.
load helpers

EVENTS='
event name=first ids=10,11
event name=second config=2 ids=20 fields=+addr,stream_id'
TASKS='
comm pid=7 name=main
mmap2 pid=7 start=0x1000 name=/none/a.so
fork pid=7 tid=8
comm pid=7 tid=8 name=worker'
SAMPLES='
repeat 30
	sample pid=7 ip=0x1010 period=2 cpu=1 id=10+i%2
	sample pid=7 tid=8 ip=0x9000 period=3 cpu=2
	sample event=1 pid=7 tid=8 ip=0x1020 period=5 cpu=3
end'

build() {
	printf '%s\n' "$@" | mkrecording
}

# assert_standard_rows RUNNER [ARGUMENTS...]
assert_standard_rows() {
	"$@" -F period,sample,pid,dso,cpu
	assert_rows <<-EOF
		90 30 8:worker [unknown] 002
		60 30 7:main a.so 001
		150 30 8:worker a.so 003
	EOF
}

@test "a file, an old header and a saved pipe" {
	for layout in file old pipe; do
		build "layout $layout" "$EVENTS" "$TASKS" "$SAMPLES"
		assert_standard_rows report_like_perf
	done
}

@test "the other byte order, from 64-bit and 32-bit writers" {
	for layout in "file" "file 32bit" "old"; do
		build "layout $layout big_endian" "$EVENTS" "$TASKS" "$SAMPLES"
		assert_standard_rows report_like_perf
	done
}

@test "a pipe in the other byte order keeps its pids, tids and CPUs" {
	build "layout pipe big_endian" "$EVENTS" "$TASKS" "$SAMPLES"
	assert_standard_rows report
	assert_contains "$output" "of event 'second'"
}

@test "the old magic number, in either byte order" {
	for order in "" big_endian; do
		build "layout old_magic $order" "default attr_size=80" "$EVENTS" "$TASKS" "$SAMPLES"
		assert_standard_rows report
	done
}

@test "attributes of old and future sizes" {
	for layout in file pipe; do
		for size in 64 72 96 112 136 144 152 256; do
			build "layout $layout" "default attr_size=$size" "$EVENTS" "$TASKS" "$SAMPLES"
			assert_standard_rows report
		done
	done
}

@test "standard input is read when named, or when it is a pipe" {
	build "layout pipe" "$EVENTS" "$TASKS" "$SAMPLES"
	mv perf.data stream
	STDIN=stream assert_standard_rows report -i -
	assert_standard_rows report -i <(cat stream)
	mkfifo fifo
	dd if=stream of=fifo bs=7 status=none 3>&- &
	STDIN=fifo assert_standard_rows report
}

@test "both kinds of compressed record, with records split across them" {
	for layout in file pipe "file big_endian"; do
		for how in "type=81 chunk=13" "type=83 chunk=100" "type=83"; do
			build "layout $layout" "$EVENTS" "compress $how" "$TASKS" round "$SAMPLES"
			assert_standard_rows report_like_perf
		done
	done
}

@test "a half-inflated record waits across a plain one" {
	mkrecording <<-EOF
		event name=e fields=ip,tid,period
		compress
		bytes body=u32:9,u16:2,u16:32,0x1000
		round
		bytes body=u32:5,u32:5,77
	EOF
	report_like_perf -F period,comm
	assert_rows <<<"77 :5"
}

@test "a directory, plain or compressed, with an empty part" {
	for how in "" "compress chunk=100"; do
		build "layout directory" "$EVENTS" "$TASKS" part part "$how" "$SAMPLES"
		assert_standard_rows report_like_perf
	done
}

@test "the parts of a directory are merged by time" {
	mkrecording <<-EOF
		layout directory
		event name=e
		comm name=early time=1
		part
		sample time=10
		sample time=30 times=2
		part
		comm name=later time=20
	EOF
	report_like_perf -F sample,comm
	assert_rows <<<$'2 later\n1 early'
	report_exits 2 -i perf.data/data
	assert_contains "$stderr" "name its directory"
}

@test "the last fields of a sample are found behind all the others" {
	for layout in file "file big_endian" pipe; do
		mkrecording <<-EOF
			layout $layout
			default read_format=id,enabled,running,lost branch_type=any,hw_index,counters
			event name=e regs_mask=0x1c0 intr_mask=5 fields=+addr,id,stream_id,read,chain,raw,branches,regs,stack,weight_struct,data_src,transaction,intr_regs,phys_addr,cgroup,data_page_size,code_page_size,aux
			cgroup cgroup=5 name=/full
			cgroup cgroup=6 name=/bare
			sample read=10 chain=USER,1,2 raw=text:hello branches=1:2,3:4 regs=8:1 stack=1,2,3 intr_regs=2:9 cgroup=5 aux=1,2
			sample read=13 cgroup=6
		EOF
		report --no-children -g none --no-branch-stack -F period,cgroup
		assert_rows <<<$'10 /full\n3 /bare'
	done
}

@test "without a period, a pid or a CPU, a sample has the event's period and -1" {
	build "event name=e fields=ip period=250" "sample ip=1 times=2"
	report_like_perf -F period,pid,cpu
	assert_rows <<<"500 -1::-1 -001"
}

@test "events are told apart by ID where there is no IDENTIFIER, and 0 is the first" {
	build "default fields=ip,tid,time,id,cpu,period" "event name=a" "event name=b" \
		"comm event=1 name=x" "sample period=1" "sample id=0 period=2" "sample event=1 period=7"
	report_like_perf -F period,comm
	assert_rows <<<$'3 x\n7 x'
}

@test "unknown records, unknown features and trace data are skipped" {
	for layout in file pipe; do
		build "layout $layout" "$EVENTS" "feature bit=200 body=1,2" "$TASKS" \
			"record type=50 body=1,2 trailer" "record type=150 body=u32:1" \
			"auxtrace body=u32:9,u16:2,u16:56,10,zeros:40" "$SAMPLES"
		assert_standard_rows report
		assert_contains "$stderr" "2 records of unknown types"
		assert_contains "$stderr" "56 bytes of hardware trace"
	done
}

@test "an event takes its name from an update, from the header, or from its attributes" {
	build "event name=old" "rename name=new" sample
	report_like_perf
	assert_contains "$output" "of event 'new'"

	mkrecording <<-EOF
		event type=hardware flags=+exclude_kernel,exclude_hv,precise2,exclude_guest
		event type=software config=2
		event type=cache config=0x10000
		event type=raw config=0x1a8
		event type=breakpoint bp_type=3 bp_addr=0x1000
		repeat 5
			sample event=i
		end
	EOF
	report_like_perf
	assert_equal "$(grep -o "'.*'" <<<"$output" | xargs)" \
		"cycles:uppH page-faults L1-dcache-load-misses raw 0x1a8 mem:0x1000:rw"
}

@test "losses are counted per event, and once though two records report them" {
	# A LOST record is for the whole buffer, whichever event it names.
	local records=("sample times=3" "sample event=1 times=6" "lost count=5" "lost_samples count=50 bpf")
	build "$EVENTS" "${records[@]}" "lost_samples count=1 time=0" "lost_samples event=1 count=4 time=0"
	report_like_perf
	assert_contains "$output" "# Total Lost Samples: 5"
	assert_contains "$stderr" "1 samples of 'first' (25.00%) were lost"
	assert_contains "$stderr" "4 samples of 'second' (40.00%) were lost"
	build "$EVENTS" "${records[@]}"
	report
	assert_contains "$stderr" "5 samples of 'first' (62.50%) were lost"
}

@test "without times, an exec from another CPU's buffer leaves the mappings" {
	build "event name=a fields=ip,tid,period" "comm pid=7 name=w exec" "mmap2 pid=7 start=0x1000 name=/bin/w" \
		"comm pid=7 name=taskset exec" round "sample pid=7 ip=0x1010 times=3"
	report_like_perf -F sample,dso
	assert_rows <<<"3 w"
}

assert_growth_of_members() {
	report_like_perf --no-group -F period,addr
	assert_rows <<<$'300 0x3\n200 0x2\n100 0x1\n7 0x3\n5 0x1'
	report_like_perf -F period,addr
	assert_rows <<<$'300 7 0x3\n200 0 0x2\n100 5 0x1'
	report_like_perf --no-group -F period,addr --time 0.000000025,
	assert_rows <<<$'300 0x3\n7 0x3'
}

@test "leader sampling gives each member the growth of its own counter" {
	local group=("event name=leader" "event name=member config=2" group)
	local samples=("sample time=10 ip=1 read=100,5" "sample time=20 ip=2 read=300,5" "sample time=30 ip=3 read=600,12")
	build "default fields=+read read_format=id,group" "${group[@]}" "${samples[@]}"
	assert_growth_of_members
	# As --overwrite leaves them.
	build "default fields=+read read_format=id,group flags=+write_backward" "${group[@]}" "${samples[2]}" "${samples[1]}" "${samples[0]}"
	assert_growth_of_members
}

@test "a pipe whose header follows its samples gives what any other does" {
	build "layout pipe" "default fields=+read,+chain read_format=id,group" "event name=a" "event name=b config=2" group \
		"repeat 9000" "sample time=i+1 ip=1 chain=USER,1,2 read=2*i+2,i+1" end
	report -g none
	local expected=$output first
	first=$("$MAPS_REPORT" -D | awk '/event: 9$/ { print $1; exit }')
	first=$((${first%@*}))
	{ head -c 16 perf.data && tail -c +$((first + 1)) perf.data && head -c "$first" perf.data | tail -c +17; } >late.data
	STDIN=late.data report -g none -i -
	assert_output <<<"$expected"
	assert_contains "$output" "Event count (approx.): 27000"
}

@test "counters are not believed where their order or their event was unknown" {
	build "event name=e fields=ip,tid,read read_format=id flags=+write_backward" "sample read=300" "sample read=100"
	report_exits 3 -F period
	assert_rows <<<300

	mkrecording late <<<$'layout pipe\nevent ids=3 fields=+read read_format=id'
	build "layout pipe" "event name=a" "event name=b" sample
	tail -c +17 late >>perf.data
	report_exits 3
	assert_contains "$stderr" "declared after samples"
}

@test "readings that no kernel could have written in that order are damage" {
	build "event name=e fields=+read read_format=id" "sample time=20 read=300" "sample time=10 read=100" "sample time=30 read=600"
	report_exits 3 -F period
	assert_rows <<<600
	assert_contains "$stderr" "readings are out of order"
}

@test "counters keep their growth in blocks that wait, and in batches that overflow" {
	build "default fields=+read read_format=id,group" "event name=a" "event name=b config=2" "event name=c config=3" group \
		"repeat 200000" "sample time=i+1 read=2*i+2,3*i+3,i/2" end
	report -F period
	assert_rows <<<"400000 600000 99999"
	report script -F period
	assert_equal "$(awk '{ sum += $1 } END { print sum }' <<<"$output")" 1099999
}

@test "inherited counters grow per thread" {
	build "event name=e fields=+read read_format=id flags=+inherit" \
		"sample tid=1 read=100" "sample tid=2 read=30" "sample tid=1 read=150"
	report_like_perf -F period,comm
	assert_rows <<<$'150 :1\n30 :2'
}

@test "a counter starts again with a thread that has an old one's tid" {
	build "event name=e fields=+read read_format=id flags=+inherit" "sample read=100" "sample read=30"
	report -F period
	assert_rows <<<130
}

@test "a sample that waits for its chain keeps its own part of a counter" {
	build "event name=e fields=+read,+chain read_format=id flags=+defer_callchain" \
		"sample pid=1 read=100 chain=KERNEL,1,DEFERRED,7" "sample pid=2 read=130" "deferred pid=1 cookie=7 chain=2"
	report -g none --no-children -F period,comm
	assert_rows <<<$'100 :1\n30 :2'
}

@test "a file that is missing from a directory is damage" {
	build "layout directory" "$EVENTS" "$TASKS" part sample part sample part sample
	rm perf.data/data.1
	report_exits 3 -F sample
	assert_rows <<<2
	assert_contains "$stderr" "'perf.data/data.1' is missing"
	mv perf.data/data.2 perf.data/data.1.gz
	report_exits 3 -F sample
	assert_rows <<<1
	assert_contains "$stderr" "'perf.data/data.1' is missing"
}

@test "pipes that were left non-blocking are waited for" {
	require_command perl
	build "layout pipe" "event name=e" "repeat 20000" "sample ip=i" end
	# shellcheck disable=SC2016 # It is perl's.
	local unblock=(perl -MFcntl -e 'fcntl($_, F_SETFL, O_NONBLOCK) for *STDIN, *STDOUT; exec @ARGV')
	{ sleep 0.2 && cat perf.data; } | "${unblock[@]}" "$MAPS_REPORT" -i - -q -s addr | { sleep 0.5 && grep -c .; } >count
	assert_equal "$(<count)" 20000
}

@test "Ctrl-C while a pipe is read still gives the report" {
	build "layout pipe" "$EVENTS" "$TASKS" "$SAMPLES"
	mkfifo fifo
	env --default-signal=INT "$MAPS_REPORT" -i - -F period <fifo >report.txt 3>&- &
	local pid=$! tries=500
	{
		head -c -100 perf.data
		# Bit 1 of the mask is SIGINT.
		until grep -q '^SigCgt:.*[2367abef]$' "/proc/$pid/status" || ((!tries--)); do
			sleep 0.01
		done
		kill -INT "$pid"
		tail -c 100 perf.data
	} >fifo
	wait "$pid"
	output=$(<report.txt)
	assert_rows <<<$'150\n150'
}

@test "a file's layout can come through standard input" {
	build "$EVENTS" "$TASKS" "$SAMPLES"
	STDIN=perf.data assert_standard_rows report -i -
	assert_standard_rows report -i <(cat perf.data)
}

@test "a directory's stray files are not counted" {
	build "layout directory" "$EVENTS" "$TASKS" part "$SAMPLES"
	cp perf.data/data.0 perf.data/data.bak
	cp perf.data/data.0 perf.data/data.0.bak
	touch perf.data/data.2027.txt
	assert_standard_rows report
}

@test "tracing data may follow its record or lie within it" {
	for data in "record type=66 body=u32:32,u32:0"$'\n'"bytes body=zeros:32" \
		"record type=66 body=u32:32,zeros:36"; do
		build "$EVENTS" "$TASKS" "$data" "$SAMPLES"
		assert_standard_rows report
	done
}

@test "a pipe has the Children column too" {
	build "layout pipe" "event name=e fields=+chain" "sample ip=1 chain=USER,1,2"
	report -g none -s sym
	assert_contains "$output" "# Children      Self"
}
