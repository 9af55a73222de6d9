# Hierarchies, latency, time, sockets and namespaces.
load helpers
load views

# One task runs main alone, then four run work.
serial_then_parallel() {
	mkrecording <<-EOF
		event name=cpu-clock flags=+context_switch ${1:-}
		$(program 1 app)
		sample ip=$MAIN period=100 ${1:+chain=USER,$MAIN}
		switch times=3
		sample ip=$WORK period=100 times=2 ${1:+chain=USER,$WORK,$MAIN}
		switch out
		exit tid=5
		sample ip=$LEAF period=100 ${1:+chain=USER,$LEAF,$WORK,$MAIN}
	EOF
}

@test "a hierarchy indents a level for each key" {
	two_programs
	report_like_perf --symfs root -H
	assert_equal "$(comparable <<<"$output" | tail -n +9)" "$(
		cat <<-EOF
			#       Overhead  Command / Shared Object / Symbol
			# ..............  ................................
			#
			    80.00%        server
			       50.00%        app
			          40.00%        [.] leaf
			          10.00%        [.] work
			       30.00%        libc.so
			          30.00%        [.] copy
			    20.00%        job
			       20.00%        app
			          20.00%        [.] leaf
		EOF
	)"
}

@test "keys in braces share a level" {
	two_programs
	like_perf -H -s '{comm,dso},sym' -n "50.00% 2 server app;40.00% 1 [.] leaf;10.00% 1 [.] work;30.00% 1 server libc.so;30.00% 1 [.] copy;20.00% 1 job app;20.00% 1 [.] leaf"
	assert_contains "$output" "Command+Shared Object / Symbol"
	report --symfs root -H -s '{sym,comm}' -w 0,12
	assert_contains "$output" "[.] leaf      server"
}

@test "a hierarchy takes limits, filters and separators" {
	two_programs
	like_perf -H --percent-limit 45 "80.00% server;50.00% app;no entry >= 45.00%"
	like_perf -H -d libc.so "30.00% server;30.00% libc.so;30.00% [.] copy"
	like_perf -H -s comm,dso -c job -t , "20.00% ,job;20.00% ,app"
}

@test "a hierarchy has both title lines of a memory breakdown" {
	mkrecording <<<$'event name=e fields=+addr,+data_src\ncomm name=solo\nsample data_src=0x10268100142'
	like_perf -H --mem-mode -F overhead,op,comm,tlb "100.00% 100.0% solo;100.00% 100.0% L1 or L2 hit"
	assert_contains "$output" $'Mem Op\n#    Overhead     Load  Command / TLB access'
}

@test "the fields of one tracepoint are no levels of another's hierarchy" {
	record -e sched:sched_process_exec,sched:sched_process_exit -- /bin/true ||
		skip "tracepoints cannot be recorded"
	unlike_perf -H -s filename,comm,prio "100.00% /bin/true;100.00% true;100.00% true;100.00% $((120 + $(nice)))"
}

@test "a parent's children count each sample once" {
	two_programs fields=+chain
	unlike_perf -H -g none -c server "80.00% 80.00% server;80.00% 50.00% app;80.00% 10.00% [.] work;80.00% 0.00% [.] main;40.00% 40.00% [.] leaf;30.00% 30.00% libc.so;30.00% 30.00% [.] copy"
	assert_contains "$output" "Children      Self"
}

@test "the graphs of a hierarchy keep their names" {
	two_programs fields=+chain
	unlike_perf -H --no-children -c job "20.00% job;20.00% app;20.00% [.] leaf;|;---leaf;main"
}

@test "the leaves of a large hierarchy add up to their parents, at any number of threads" {
	mkrecording <<-EOF
		event name=cpu-clock
		sample pid=1+rand(20) cpu=rand(8) ip=rand(3000) period=1+rand(9) times=40000
	EOF
	report -q -H -F period,pid,cpu,addr -j 1
	local alone=$output
	report -q -H -F period,pid,cpu,addr -j 4
	assert_equal "$output" "$alone"
	assert_equal "$(awk 'NF { level = $2 ~ /:/ ? 1 : length($2) == 3 && $2 !~ /x/ ? 2 : 3
			if (level < 3 && left[level]) print "unaccounted: " $0
			left[level] = $1; left[level - 1] -= $1 }
		END { print left[1], left[2] }' <<<"$output")" "0 0"
}

@test "latency weighs a sample by the tasks that ran beside it" {
	serial_then_parallel
	like_perf -s sym "50.00% 25.00% [.] work;25.00% 50.00% [.] main;25.00% 25.00% [.] leaf"
	like_perf -s sym --latency "50.00% 25.00% [.] main;25.00% 50.00% [.] work;25.00% 25.00% [.] leaf"
	like_perf -s latency,sym "50.00% [.] main;25.00% [.] leaf;25.00% [.] work"
}

@test "latency has children" {
	serial_then_parallel fields=+chain
	like_perf -s sym -g none "100.00% 100.00% 25.00% 50.00% [.] main;75.00% 50.00% 50.00% 25.00% [.] work;25.00% 25.00% 25.00% 25.00% [.] leaf"
	unlike_perf -F latency_children,parallelism,sym -g none --parallelism 4 "25.00% 4 [.] main;25.00% 4 [.] work"
}

@test "formats that hold stacks refuse latency" {
	serial_then_parallel fields=+chain
	refused "format folded" --latency --format folded
}

@test "parallelism is a key and a filter" {
	serial_then_parallel
	like_perf -F sample,parallelism "2 4;1 1;1 2"
	like_perf -s sym --parallelism 2-4 --percentage relative "66.67% 50.00% [.] work;33.33% 50.00% [.] leaf"
}

@test "a serial program shows latency only on request" {
	mkrecording <<<$'event name=e flags=+context_switch\ncomm name=solo\nsample'
	like_perf -s comm "100.00% solo"
	like_perf -s comm --latency "100.00% 100.00% solo"
}

@test "latency needs switch records" {
	two_programs
	refused "record with --latency" --latency
	refused "record with --latency" -s parallelism
	refused "record with --latency" -F latency
	refused "record with --latency" --parallelism 2
}

@test "the latency of a fresh recording is as in perf" {
	require_reference_perf
	record -e cpu-clock --switch-events -- sh -c \
		'spin() { awk "BEGIN { while (i++ < 1000000); }"; }; spin & spin; wait'
	assert_same_as_perf -s comm --latency
	assert_same_as_perf -H -s parallelism,comm
}

@test "the key time counts by quantum" {
	two_programs
	like_perf -s time "70.00% 1.000000;20.00% 2.000000;10.00% 1.500000"
	like_perf -s time --time-quantum 1s "80.00% 1.000000;20.00% 2.000000"
	like_perf -F time --time-quantum 100ns --ns "1.000000000;1.050000500;1.500000000;2.000000000"
	refused "'0'" --time-quantum 0
	refused "'5min'" --time-quantum 5min
}

@test "a late time keeps all its digits" {
	mkrecording <<<$'event name=e\nsample time=1234567000001000'
	unlike_perf -F time --time-quantum 1us 1234567.000001
}

@test "with children, a sample counts once in a row of the key time" {
	two_programs fields=+chain
	unlike_perf -s time -g none "70.00% 70.00% 1.000000;20.00% 20.00% 2.000000;10.00% 10.00% 1.500000"
}

@test "percentage slices follow the times in the header" {
	mkrecording <<-EOF
		event name=e
		header sample_time=1000,1990
		repeat 100
		sample time=1000+i*10 period=i+1
		end
	EOF
	like_perf -F sample,period,cpu --time 10%/2 "10 155 000"
	like_perf -F sample,period,cpu --time 0%-10%,90%-100% "20 1010 000"
	like_perf -F sample,period,cpu --time 50% "50 1275 000"
}

@test "percentage slices need no times in the header, and work on a pipe" {
	local layout
	for layout in file pipe directory; do
		mkrecording <<-EOF
			layout $layout
			event name=e
			repeat 100
			sample time=1000+i*10 period=i+1
			end
		EOF
		unlike_perf -F sample,period --time 10%/2 "10 155"
		[[ -d perf.data ]] || STDIN=<(cat perf.data) unlike_perf -F sample,period --time 10%/2 "10 155"
	done
}

@test "a slice outside the recording is refused" {
	two_programs
	refused "within 0% and 100%" --time 50%/3
	refused "within 0% and 100%" --time 60%-20%
	refused "list of slices" --time 10%/x
	refused "one recording" --time 10%/1 -i perf.data -i perf.data
}

@test "--socket-filter holds under any key" {
	two_programs
	like_perf --socket-filter 1 "20.00% job app [.] leaf;10.00% server app [.] work"
	assert_contains "$output" "# Processor Socket: 1"
	unlike_perf --socket-filter 1 -s dso "30.00% app"
	mkrecording <<<$'event name=e fields=-cpu\nsample'
	refused --sample-cpu --socket-filter 0
}

@test "cgroup_id is the namespace that a thread was in at the time" {
	mkrecording <<-EOF
		event name=e
		sample period=1
		namespaces device=4 inodes=1,2,3,4,5,6,0xeffffffb
		sample period=2
		namespaces device=4 inodes=1,2,3,4,5,6,0xf0000100
		sample period=2
	EOF
	like_perf -F period,cgroup_id "2 4/0xf0000100;2 4/0xeffffffb;1 0/0x0"
}

@test "--no-modules leaves the code of modules unnamed" {
	printf '%s\n' "ffffffff81000000 T _text" $'ffffffffc0000000 t probe\t[driver]' >symbols
	mkrecording <<-EOF
		event name=e
		mmap pid=-1 mode=kernel start=0xffffffff81000000 size=0x100000 offset=0xffffffff81000000 name=[kernel.kallsyms]_text
		mmap pid=-1 mode=kernel start=0xffffffffc0000000 name=/lib/modules/driver.ko
		sample mode=kernel ip=0xffffffffc0000010
	EOF
	unlike_perf --kallsyms symbols -F dso,sym -m "[driver] [k] probe"
	unlike_perf --kallsyms symbols -F dso,sym --no-modules "[driver] [k] 0x0000000000000010"
}

@test "views of public recordings are as in perf" {
	require_corpus
	assert_same_as_perf -f -i "$CORPUS/quipper-systemwide-3.8.data" -H -s comm,dso --percent-limit 1
	assert_same_as_perf -f -i "$CORPUS/quipper-hw-and-sw-3.4.data" -s time,cpu --time-quantum 500ms
	assert_same_as_perf -f -i "$CORPUS/quipper-ctxsw-namespaces-4.14.data" -s cgroup_id,parallelism --latency
}

@test "symbol_size alone gives functions of one size one row" {
	mkrecording <<-EOF
		event name=e
		$(program 1 app)
		sample ip=$LEAF
		sample ip=$WORK
	EOF
	unlike_perf -s symbol_size "100.00% 128"
}

@test "callers at one offset of two libraries are two rows of addr" {
	mkrecording <<-EOF
		event name=e fields=+chain
		$(program 1 app)
		sample ip=$LEAF chain=USER,$LEAF,$MAIN
		sample ip=$LEAF chain=USER,$LEAF,$COPY
	EOF
	report --symfs root -g none -s addr
	assert_equal "$(rows | grep -c '^50.00% 0.00% 0x1010$')" 2
}

@test "symoff gives a caller its offset in the function" {
	mkrecording <<-EOF
		event name=e fields=+chain
		$(program 1 app)
		sample ip=$LEAF chain=USER,$LEAF,$MAIN
	EOF
	unlike_perf -g none -s symoff "100.00% 100.00% [.] leaf+0x10;100.00% 0.00% [.] main+0x10"
}

@test "annotate notes code without names only if that may be why it found no function" {
	mkrecording <<-EOF
		event name=e
		$(program 1 app)
		sample ip=$LEAF
		sample ip=0x999999
	EOF
	report annotate --symfs root leaf
	assert_no_notes
	refused "has no symbol names" annotate --symfs root absent
}

@test "a caller's row has no part in the weights of its callees" {
	mkrecording <<-EOF
		event name=e fields=+chain,+weight
		$(program 1 app)
		sample ip=$LEAF chain=USER,$LEAF,$WORK,$MAIN weight=100 period=2
		sample ip=$WORK chain=USER,$WORK,$MAIN weight=10
	EOF
	report --symfs root -s sym -F +weight1 --format json
	assert_equal "$(json '[.events[0].rows[] | "\(.key.symbol) \(.weight1)"] | sort | join(",")')" "leaf 100,main 0,work 10"
}

@test "a physical address has no mark in a spreadsheet" {
	mkrecording <<<$'event name=e fields=+addr,+data_src,+phys_addr\nsample phys_addr=0x1234'
	report --mem-mode -s phys_daddr --format csv
	assert_contains "$output" ,0x0000000000001234
}
