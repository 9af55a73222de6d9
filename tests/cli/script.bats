# The script command.
load helpers
load views

# script_like_perf ARGUMENTS...: perf, if it is there, prints the same bytes.
script_like_perf() {
	report script "$@"
	have_reference_perf || return 0
	assert_equal "$output" "$("$PERF" script "$@" </dev/null 2>perf.stderr)"
}

# prints ARGUMENTS... LINES: less their spacing, and separated by semicolons.
prints() {
	script_like_perf --symfs root "${@:1:$#-1}"
	assert_joined_rows "${!#}"
}

# The samples are stored out of order. With FIELDS, they have stacks.
three_samples() {
	mkrecording <<-EOF
		event name=cpu-clock ${1:-}
		$(program 1 server)
		$(program 2 '"web job"')
		sample pid=2 cpu=3 time=3000000123 ip=0x99 period=5 ${1:+chain=USER,0x99}
		sample pid=1 cpu=0 time=1000000000 ip=$LEAF period=40 ${1:+chain=USER,$LEAF,$MAIN}
		sample pid=1 cpu=1 time=2500000000 ip=$COPY period=30 ${1:+chain=USER,$COPY,$WORK}
	EOF
}

@test "samples come in time order, one to a line" {
	three_samples
	script_like_perf --symfs root
	assert_output <<-EOF
		          server       1 [000]     1.000000:         40 cpu-clock:             10210 leaf+0x10 (/app)
		          server       1 [001]     2.500000:         30 cpu-clock:             20010 copy+0x10 (/libc.so)
		         web job       2 [003]     3.000000:          5 cpu-clock:                99 [unknown] ([unknown])
	EOF
}

@test "lists may be out of order, and overlap" {
	three_samples
	report script -F tid --cpu 3,1-3,2
	assert_joined_rows "1;2"
	prints -F tid --tid 9,2,0 2
	report script -F time --time "2.9,4 0.5,3 1,1.5"
	assert_joined_rows "1.000000:;2.500000:;3.000000:"
}

@test "the fields after a copy of the stack are the same whether or not that is unwound" {
	mkrecording <<-EOF
		event name=e fields=+chain,+regs,+stack,+weight regs_mask=0xff0fff stack_size=2048
		sample pid=1 time=2 regs=7:0x7000,8:1 stack=zeros:2048 weight=11
		sample pid=2 time=1 regs=7:0x7000,8:1 stack=zeros:64 weight=22
		sample pid=1 time=3 weight=33
	EOF
	prints -F tid,weight "2 22;1 11;1 33"
	prints -F tid,weight --tid 1 "1 11;1 33"
}

@test "a stack has a frame on each line, and ends with an empty one" {
	three_samples fields=+chain
	script_like_perf --symfs root --time ,2.6
	assert_equal "$output" "$(printf '%s\n' \
		"server       1 [000]     1.000000:         40 cpu-clock: " \
		$'\t           10210 leaf+0x10 (/app)' $'\t           10010 main+0x10 (/app)' "" \
		"server       1 [001]     2.500000:         30 cpu-clock: " \
		$'\t           20010 copy+0x10 (/libc.so)' $'\t           10110 work+0x10 (/app)')"
	prints -G -F ip,sym "10210 leaf;20010 copy;99 [unknown]"
	prints --max-stack 1 -F tid,ip,sym "1;10210 leaf;1;20010 copy;2;99 [unknown]"
}

@test "a frame has the address that its own process gives it" {
	mkrecording <<-EOF
		event name=e fields=+chain
		$(program 1 first)
		mmap2 pid=2 start=0x7f0000000000 offset=0x1000 name=/app
		repeat 2
		sample pid=1 ip=$MAIN chain=USER,$MAIN
		sample pid=2 ip=0x7f0000000010 chain=USER,0x7f0000000010
		end
	EOF
	prints -F ip,sym "10010 main;7f0000000010 main;10010 main;7f0000000010 main"
}

@test "-F replaces, adds and removes fields" {
	three_samples
	prints -F pid,tid,misc,period "1/1 U 40;1/1 U 30;2/2 U 5"
	prints -F -comm,-time,-cpu,-event,+dsoff -C 1 "1 30 20010 copy+0x10 (/libc.so+0x1010)"
	prints -F sw:cpu "[000];[001];[003]"
}

@test "times can be precise, or relative" {
	three_samples
	prints -F time --ns "1.000000000:;2.500000000:;3.000000123:"
	prints -F time --reltime "0.000000:;1.500000:;2.000000:"
	prints -F time --deltatime "0.000000:;1.500000:;0.500000:"
}

@test "filters choose samples" {
	three_samples
	prints -F period -c "web job" 5
	prints -F period --dsos libc.so 30
	prints -F period -S leaf,copy "40;30"
	prints -F period --pid 2 5
	prints -F period --tid 1 -C 1-3 30
	report script --symfs root -F period -U --time 50%/2
	assert_rows <<<30
}

@test "the fields of data addresses and branches" {
	mkrecording <<-EOF
		event name=page-faults config=2 fields=+addr,+weight_struct,+phys_addr,+data_page_size,+cgroup,+branches branch_type=any
		cgroup cgroup=1 name=/web
		$(program 1 app)
		sample ip=$LEAF addr=$COPY weight=7,8,9 phys_addr=0xabc data_page_size=4096 cgroup=1 branches=$MAIN:$WORK:2:12
	EOF
	prints -F addr,sym,dso,weight,ins_lat,retire_lat,cgroup,phys_addr,data_page_size "20010 copy (/libc.so) 7 8 9 /web abc 4K"
	prints -F ip,brstack "10210 0x10010/0x10110/P/-/-/12//-"
	prints -F brstacksym "main+0x10/work+0x10/P/-/-/12//-"
	report script --symfs root -F ip,brstacksym
	assert_rows <<<"10210 main+0x10/work+0x10/P/-/-/12//-"
}

@test "a sample has its thread's first name even before that was recorded" {
	mkrecording <<<$'event name=e\nsample pid=7\ncomm pid=7 name=late'
	report script -F comm
	assert_rows <<<late
}

@test "a name cannot break a line" {
	mkrecording <<<$'event name=e\ncomm name=two\\x0alines\nsample'
	report script -F comm
	assert_rows <<<'two\x0alines'
}

@test "registers are printed by name, unless the sample has none" {
	mkrecording <<-EOF
		event name=e fields=+regs,intr_regs regs_mask=0x180 intr_mask=0x300000001
		header arch=x86_64
		sample regs=7:0x7ffc,8:0x401000 intr_regs=0:0,32:1,33:2
		sample
	EOF
	prints -F tid,iregs,uregs "1 ABI:2 AX:0x0 XMM0:0x1 XMM0:0x2 ABI:2 SP:0x7ffc IP:0x401000;1"
	mkrecording <<<$'event name=e fields=+regs regs_mask=0x1000000\nheader arch=x86_64\nsample regs=24:1'
	report script -F uregs
	assert_rows <<<"ABI:2 24:0x1"
	three_samples
	refused "'uregs'; record with --user-regs" script -F +uregs
}

@test "what cannot be printed is refused by name" {
	three_samples
	refused "'addr'; record with -d" script -F +addr
	refused "'sym' is printed only along with 'ip'" script -F comm,sym
	refused "'insn' is not supported" script -F +insn
	refused "every field" script -F comm,+pid
	refused "--show-mmap-events is not supported" script --show-mmap-events
	refused "one recording" script -i perf.data -i perf.data
}

@test "the text is the same from a pipe, and at any number of threads" {
	local layout
	for layout in file pipe; do
		mkrecording $layout.data <<-EOF
			layout $layout
			event name=e fields=+chain
			$(program 1 app)
			repeat 20
			sample time=1000+i*5000+rand(9000) ip=$LEAF chain=USER,$LEAF+rand(64),$WORK,$MAIN times=1000
			round
			end
		EOF
	done
	"$MAPS_REPORT" script --symfs root --ns -i file.data -j 1 >expected
	"$MAPS_REPORT" script --symfs root --ns -i file.data -j 4 | cmp - expected
	"$MAPS_REPORT" script --symfs root --ns -j 3 < <(cat pipe.data) | cmp - expected
	awk '/^app/ { print $4 }' expected >printed
	sort -c printed
	assert_equal "$(wc -l <printed)" 20000
}

@test "a damaged recording gives its whole samples and exit 3, and a closed pipe is quiet" {
	mkrecording <<<$'layout pipe\nevent name=e\nsample times=20000'
	"$MAPS_REPORT" script -q -i perf.data 2>errors | head -n 1 >/dev/null
	assert_equal "${PIPESTATUS[0]}$(<errors)" 0
	truncate -s -8 perf.data
	report_exits 3 script -F tid
	assert_equal "${#lines[@]}" 19999
	assert_equal "$(grep -c damaged <<<"$stderr")" 1
}

record_inlined() {
	cc -O2 -g -o inlined "$WORKLOADS/inlined.c" "$WORKLOADS/inlined_other.c"
	record -e cpu-clock:u -F 500 --call-graph dwarf -- timeout 0.3 ./inlined || [[ -s perf.data ]]
}

@test "a fresh recording has its inlined frames, as in perf" {
	record_inlined
	report script --dsos inlined -F comm,tid,time,ip,sym,symoff,dso
	assert_contains "$output" "(inlined)"
	report script --dsos inlined --no-inline
	refute_contains "$output" "(inlined)"
	script_like_perf --dsos inlined --max-stack 1 --no-inline
}

@test "public recordings are in perf's order" {
	require_corpus
	require_reference_perf
	local name
	for name in converter-two-sw-events-3.16 quipper-pipe-target-3.4 quipper-group-4.14 lpd-sleep-zstd2-6.16; do
		script_like_perf -f -i "$CORPUS/$name.data" -G -F comm,pid,tid,time,period,event,ip
	done
	script_like_perf -f -i "$CORPUS/quipper-branch-spec.data" -F ip,brstack
}

@test "a memory access is spelt out" {
	mkrecording <<<$'event name=e fields=+data_src\nsample data_src=0x10268100142'
	prints -F data_src "10268100142 |OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK N/A"
}

@test "a tracepoint has its text, and keeps its stack when fields are added" {
	require_recording
	record -g -e sched:sched_process_exec,sched:sched_process_exit -- /bin/true ||
		skip "tracepoints cannot be recorded"
	script_like_perf -G
	assert_contains "${lines[0]}" "sched:sched_process_exec: filename=/bin/true pid="
	script_like_perf -F event --switch-on sched:sched_process_exec
	assert_rows <<<"sched:sched_process_exit:"
	report script -F +pid
	assert_contains "${lines[1]}" "([kernel.kallsyms])"
}

@test "public tracepoints have perf's text" {
	require_corpus
	require_reference_perf
	script_like_perf -f -i "$CORPUS/mstrace-pipe-user-events.data" -F tid,time,trace
}

@test "a sample that precedes the declaration of its event is printed" {
	mkrecording late <<<$'layout pipe\nevent ids=3'
	mkrecording <<-EOF
		layout pipe
		event name=a
		event name=b
		sample id=3
		sample
		round times=2
	EOF
	tail -c +17 late >>perf.data
	report script -j 1 -F event
	assert_rows <<<$'cpu-clock:\na:'
}
