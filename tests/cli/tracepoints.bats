#!/usr/bin/env bats
# Tracepoints: their text, their fields as keys, and the switches.

load helpers

# format NAME ID PRINT-FORMAT 'DECLARATION;OFFSET;SIZE;SIGNED'...: writes NAME.format.
format() {
	local declaration offset size signed field
	{
		printf 'name: %s\nID: %s\nformat:\n' "$1" "$2"
		for field in 'unsigned short common_type;0;2;0' 'unsigned char common_flags;2;1;0' \
			'unsigned char common_preempt_count;3;1;0' 'int common_pid;4;4;1' '' "${@:4}" ''; do
			IFS=';' read -r declaration offset size signed <<<"$field"
			[[ ! $field ]] ||
				printf '\tfield:%s;\toffset:%s;\tsize:%s;\tsigned:%s;' \
					"$declaration" "$offset" "$size" "$signed"
			echo
		done
		printf 'print fmt: %s\n' "$3"
	} >"$1.format"
}

# tracing_data NAME...: the line of a script that describes these events of the system `t`.
tracing_data() {
	local name long=${LONG:-8}
	printf '\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n' >page
	printf '\tfield: local_t commit;\toffset:8;\tsize:%s;\tsigned:1;\n' "$long" >>page
	printf '\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n' >>page
	printf '0x1000 : "constant"\n' >constants
	printf 'feature bit=1 body=hex:170844,text:tracing0.6,u8:0,u8:%s,u8:%s,u32:4096' "${BIG:-0}" "$long"
	printf ',text:header_page,u8:0,u64:%s,file:page' "$(wc -c <page)"
	printf ',text:header_event,u8:0,u64:0,u32:0,u32:1,text:t,u8:0,u32:%s' $#
	for name; do
		printf ',u64:%s,file:%s.format' "$(wc -c <"$name.format")" "$name"
	done
	printf ',u32:0,u32:%s,file:constants,u64:0\n' "$(wc -c <constants)"
}

# common ID [PID]
common() {
	echo "u16:$1,u8:0,u8:0,u32:${2:-1}"
}

# two_events [LAYOUT...]: t:wake has a fixed string and flags; t:open a dynamic string.
two_events() {
	format wake 10 '"comm=%s prio=%d state=%s", REC->comm, REC->prio, __print_flags(REC->state, "|", { 1, "S" }, { 2, "D" })' \
		'char comm[8];8;8;0' 'int prio;16;4;1' 'int state;20;4;1'
	format open 11 '"file=%s prio=%d", __get_str(file), REC->prio' \
		'__data_loc char[] file;8;4;0' 'int prio;12;4;1'
	mkrecording <<-EOF
		layout ${*:-file}
		event name=t:wake type=2 config=10 fields=+raw,+id
		event name=t:open type=2 config=11 fields=+raw,+id
		$(tracing_data wake open)
		comm pid=1 name=app
		default period=1
		sample event=0 raw=$(common 10 1),text:sh,zeros:6,u32:120,u32:1 times=2
		sample event=0 raw=$(common 10 2),text:sh,u8:0,text:junk,u8:0,u32:120,u32:1 times=3
		sample event=0 raw=$(common 10),text:make,zeros:4,u32:120,u32:3 times=3
		sample event=0 raw=$(common 10),text:cc,zeros:6,u32:-5,u32:2 times=2
		sample event=1 raw=$(common 11),u32:0x50010,u32:7,text:/etc,u8:0 times=3
		sample event=1 raw=$(common 11),u32:0x50010,u32:7,text:/usr,u8:0
	EOF
}

assert_text_of_two_events() {
	assert_rows <<-EOF
		50.00% comm=sh prio=120 state=S
		30.00% comm=make prio=120 state=S|D
		20.00% comm=cc prio=-5 state=D
		75.00% file=/etc prio=7
		25.00% file=/usr prio=7
	EOF
	assert_no_notes
}

# one_event PRINT-FORMAT RAW FIELD...
one_event() {
	format one 10 "$1" "${@:3}"
	mkrecording <<-EOF
		event name=t:one type=2 config=10 fields=+raw
		$(tracing_data one)
		sample raw=$(common 10),$2
	EOF
}

@test "a recording of tracepoints is sorted by their text, whatever else their bytes hold" {
	two_events
	report_like_perf
	assert_text_of_two_events
}

@test "pipes and the other byte order give the same text" {
	for layout in file pipe; do
		two_events "$layout"
		report
		assert_text_of_two_events
		BIG=1 two_events "$layout" big_endian
		report
		assert_text_of_two_events
	done
}

@test "a field is not taken from inside a string that looks like it" {
	one_event '"comm=%s prio=%d", REC->comm, REC->prio' text:a,u8:32,text:prio=1,zeros:8,u32:120 \
		'char comm[16];8;16;0' 'int prio;24;4;1'
	report -s prio
	assert_rows <<<"100.00% 120"
}

@test "a 32-bit kernel's long has four bytes" {
	LONG=4 one_event '"n=%ld p=%lx", REC->n, REC->p' u32:-2,u32:0xc0001000 \
		'long n;8;4;1' 'unsigned long p;12;4;0'
	report
	assert_rows <<<"100.00% n=-2 p=c0001000"
}

@test "a field is a key in the tables of the events that have it" {
	two_events
	report_like_perf -s prio,state
	assert_rows <<-EOF
		50.00% 120 S
		30.00% 120 S|D
		20.00% -5 D
		100.00% 7
	EOF
	assert_contains "$output" $'# Overhead        prio       state\n'
	assert_contains "$output" $'# Overhead        prio\n'
}

@test "a field may be of one event, by name, part of a name or number, and raw" {
	two_events
	for event in t:wake wak %1; do
		report_like_perf -s "comm,$event.state/raw"
		assert_rows <<-EOF
			50.00% app 1
			30.00% app 3
			20.00% app 2
			100.00% app
		EOF
	done
}

@test "common fields are keys too" {
	two_events
	report -s trace,wake.common_pid
	assert_contains "$(rows)" "30.00% comm=sh prio=120 state=S 2"
	assert_contains "$(rows)" "20.00% comm=sh prio=120 state=S 1"
}

@test "--raw-trace shows every field, and a string ends at its NUL" {
	two_events
	report --raw-trace
	assert_rows <<-EOF
		50.00% sh 120 1
		30.00% make 120 3
		20.00% cc -5 2
		75.00% /etc 7
		25.00% /usr 7
	EOF
	assert_contains "$output" $'# Overhead   file        prio\n'
	report_like_perf --raw-trace -s trace -w 0,40 -c app --percent-limit 70
	assert_rows <<<"75.00% file=/etc prio=7"
}

@test "side by side and in CSV, a column holds fields of one name" {
	two_events
	report -s trace_fields --group
	assert_contains "$(tr -s ' ' <<<"$output")" "Overhead comm prio state file"
	report -s trace_fields --format csv
	assert_contains "$output" "event,trace.comm,prio,state,file,"
	assert_contains "$output" "t:open,,7,,/etc,"
}

@test "nothing is cut: a table's only row, a string with blanks, a field without a label" {
	one_event '"name=%s fd: %d", __get_str(name), REC->fd' \
		'u32:0x100010,u32:3,text:a\x20name\x20of\x20words,u8:0' \
		'__data_loc char[] name;8;4;0' 'int fd;12;4;1'
	report
	assert_rows <<<"100.00% name=a name of words fd: 3"
	report -s name,fd
	assert_rows <<<"100.00% a name of words 3"
}

@test "arrays, relative strings and the kernel's constants are printed" {
	one_event '"%s %s %s %d %s", __print_dynamic_array(a, 2), __print_hex(REC->b, 2), __get_rel_str(s), REC->b[1], REC->c' \
		'u32:0x40020,u8:0xab,u8:7,u16:0,u32:0x30010,u32:0,u64:0x1000,u16:1,u16:0x200,text:hi,u8:0' \
		'__data_loc u16[] a;8;4;0' 'u8 b[2];12;2;0' '__rel_loc char[] s;16;4;0' 'const char * c;24;8;0'
	report
	assert_rows <<<"100.00% {0x1,0x200} ab 07 hi 7 constant"
}

@test "a kernel address is printed as its function" {
	format one 10 '"at=%pS", REC->at' 'void * at;8;8;0'
	printf 'ffffffff81000000 T _text\nffffffff81000100 T schedule\nffffffff81000200 T _etext\n' >kallsyms
	mkrecording <<-EOF
		event name=t:one type=2 config=10 fields=+raw
		$(tracing_data one)
		mmap pid=-1 mode=kernel start=0xffffffff81000000 size=0x1000 offset=0xffffffff81000000 name=[kernel.kallsyms]_text
		sample raw=$(common 10),u64:0xffffffff81000110
	EOF
	report --kallsyms kallsyms
	assert_rows <<<"100.00% at=schedule+0x10"
}

@test "an event that the recording does not name is named by its format" {
	format one 10 '"n=%d", REC->n' 'int n;8;4;1'
	mkrecording <<-EOF
		event type=2 config=10 fields=+raw
		omit bit=12
		$(tracing_data one)
		sample raw=$(common 10),u32:1
	EOF
	report
	assert_contains "$output" "of event 't:one'"
}

@test "beside other events the keys are the usual ones, and those have no text" {
	format one 10 '"n=%d", REC->n' 'int n;8;4;1'
	mkrecording <<-EOF
		event name=t:one type=2 config=10 fields=+raw,+id
		event name=cycles fields=+id
		$(tracing_data one)
		sample event=0 raw=$(common 10),u32:1
		sample event=1
	EOF
	report
	assert_contains "$output" "Shared Object"
	report_like_perf -s trace
	assert_rows <<<$'100.00% n=1\n100.00% N/A'
}

@test "a key that the recording cannot give is refused with the reason" {
	two_events
	report_exits 2 -s wake.file
	assert_contains "$stderr" "has no field 'file'"
	report_exits 2 -s t.prio
	assert_contains "$stderr" "could be the event 't:wake' or 't:open'"
	report_exits 2 -s sleep.prio
	assert_contains "$stderr" "no event 'sleep'"
	mkrecording <<<$'event name=cycles\nsample'
	for option in -strace -strace_fields --raw-trace; do
		report_exits 2 "$option"
		assert_contains "$stderr" "record with -e SYSTEM:EVENT"
	done
}

@test "a format that misleads the library gives bytes and exit 3" {
	export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
	one_event '"%s", __print_hex(REC->n, REC->n)' u32:0x7fffffff 'int n;8;4;1'
	report_exits 3
	assert_rows <<<"100.00% [undecoded] ff ff ff 7f"
	assert_contains "$stderr" "the format of 't:one' does not fit its samples"

	one_event '"%s", __get_str(s)' u32:0xffffffff '__data_loc char[] s;8;4;0'
	report_exits 3 -s one.s
	one_event '"%d", REC->n' u32:1 'int n;-4;4;1'
	report_exits 3
	assert_contains "$stderr" "the format of 't:one' cannot be read"
}

@test "no print format is fatal" {
	export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
	for text in '"%d", REC->n / REC->n' '"%d", 1 % 0' '"%s %s %n"' '"%d", REC->missing' '"%d", (' \
		'"%s", __print_flags(REC->n, "|", { 1 / 0, "a" })' "\"%d\", $(printf '(%.0s' {1..100000})"; do
		one_event "$text" u32:0 'int n;8;4;1'
		run "$MAPS_REPORT" -i perf.data
		((status == 0 || status == 3)) || fail "exit $status for ${text:0:60}"
		assert_contains "$output" "100.00%"
	done
}

switched() {
	mkrecording <<-EOF
		event name=work fields=+id
		event name=on fields=+id
		event name=off fields=+id
		comm pid=1 name=app
		sample event=0 time=10 period=1
		sample event=0 time=30 period=2
		sample event=0 time=50 period=4
		sample event=0 time=70 period=8
		sample event=1 time=20 period=100
		sample event=2 time=40 period=200
		sample event=1 time=60 period=100
	EOF
}

@test "the switches count samples between two events, in the order of time" {
	switched
	report_like_perf -F period,comm --switch-on on --switch-off off
	assert_rows <<<"10 app"
	report_like_perf -F period,comm --switch-on on --switch-off off --show-on-off-events
	assert_rows <<<$'10 app\n200 app\n200 app'
	report_exits 2 --switch-on start
	assert_contains "$stderr" "there is no 'start', only 'work', 'on', 'off'"
}

@test "--switch-off alone stops for good, and a switch acts outside --time" {
	switched
	report -F period,comm --switch-off off
	assert_rows <<<$'3 app\n100 app'
	report -F period,comm --switch-on on --switch-off off --time 0.000000025,0.000000035
	assert_rows <<<"2 app"
}

@test "many values give the same report on any number of threads" {
	format one 10 '"a=%d b=%d", REC->a, REC->b' 'int a;8;4;1' 'int b;12;4;1'
	mkrecording <<-EOF
		event name=t:one type=2 config=10 fields=+raw
		$(tracing_data one)
		repeat 30000
		sample raw=$(common 10),u32:rand(300),u32:rand(10)
		end
	EOF
	for keys in trace trace_fields a; do
		report_like_perf -s "$keys"
		local expected=$output
		for jobs in 1 4; do
			report -s "$keys" --jobs="$jobs"
			assert_equal "$output" "$expected"
		done
	done
}

@test "a real recording reads the same from a pipe, and like perf's" {
	require_recording
	record -e raw_syscalls:sys_enter -o - -- true >pipe.data || skip "no tracepoints here"
	record -e raw_syscalls:sys_enter,kmem:kmalloc -- ls >/dev/null
	report_like_perf
	assert_contains "$output" " bytes_req="
	report_like_perf -s bytes_req,gfp_flags,id
	STDIN=pipe.data report -i -
	assert_contains "$output" "%  NR "
}

@test "public recordings: user events, and formats that simpleperf keeps in a record" {
	require_corpus
	for name in mstrace-user-events-6.6 mstrace-pipe-user-events; do
		report -i "$CORPUS/$name.data" -s trace
		assert_contains "$output" "eventheader_flags=7 version=0 id=0 tag=0 opcode=0 level=5"
	done
	report -i "$CORPUS/simpleperf-arm64-tracepoint.data" -s next_comm
	assert_contains "$(rows)" "80.65% swapper/4"
}
