#!/usr/bin/env bats
# Branch mode, basic blocks and branch histories.

# shellcheck disable=SC2154 # bats sets output and stderr.

load helpers
load spelt_out

MISSED=1 PREDICTED=2 IN_TX=4 ABORT=8
COND=$((1 << 20)) CALL=$((4 << 20)) RET=$((6 << 20)) FAULT_DATA=$((15 << 20 | 1 << 26))
BRANCH_EVENT="event fields=+branches branch_type=any"

# recording [HEAD] <SAMPLES
recording() {
	spell_out "${1:-$BRANCH_EVENT
header branch_stack}"
}

# main calls aa, which loops once and returns. The newest branch comes first.
CALL_AND_LOOP=$AA+0x3e:$MAIN+0x12:$PREDICTED:10,$AA+0x1e:$AA+0x10:$MISSED:4,$MAIN+0x10:$AA:$PREDICTED:3

usual_recording() {
	recording "$@" <<-EOF
		sample ip=$MAIN+0x20 period=1000 times=2 branches=$CALL_AND_LOOP
		sample ip=$WORK mode=kernel branches=$ENTRY+8:$WORK:$PREDICTED:2,$BB+0x20:$ENTRY:$PREDICTED
		sample ip=$BB
	EOF
}

@test "a recording of branches counts them, and its samples in the heading" {
	usual_recording
	report_like_perf "$KALLSYMS" -n
	assert_contains "$output" "# Samples: 3  of event"
	assert_contains "$output" "# Event count (approx.): 8"
	assert_rows <<-EOF
		25.00% 2 p lib.so [.] main [.] aa 3
		25.00% 2 p lib.so [.] aa [.] main 10
		25.00% 2 p lib.so [.] aa [.] aa 4
		12.50% 1 p lib.so [.] bb [k] entry -
		12.50% 1 p [kernel.kallsyms] [k] entry [k] work 2
	EOF
	assert_no_notes
}

@test "--no-branch-stack counts samples, and -b branches where the header is silent" {
	usual_recording
	report_like_perf "$KALLSYMS" --no-branch-stack -F sample,sym
	assert_rows <<<$'2 [.] main\n1 [.] bb\n1 [k] work'

	usual_recording "$BRANCH_EVENT"
	report_like_perf "$KALLSYMS" -F sample,comm
	assert_rows <<<"4 p"
	report_like_perf "$KALLSYMS" -b -F sample,comm
	assert_rows <<<"8 p"
}

@test "a pipe and a big-endian file give the same report" {
	usual_recording
	report "$KALLSYMS"
	local expected=$output

	usual_recording $'layout pipe\n'"$BRANCH_EVENT"
	STDIN=perf.data report "$KALLSYMS" -i -
	assert_output <<<"$expected"
	usual_recording $'layout big_endian\n'"$BRANCH_EVENT"$'\nheader branch_stack'
	report "$KALLSYMS"
	assert_output <<<"$expected"
}

@test "a pipe of LBR call stacks is no report of branches" {
	recording $'layout pipe\nevent fields=+chain,+branches branch_type=user,call_stack' <<-EOF
		sample ip=$AA chain=USER,$AA branches=$MAIN+4:$AA
	EOF
	report -g none
	assert_contains "$output" "Children"
}

@test "the keys of both ends" {
	usual_recording
	report_like_perf "$KALLSYMS" -F sample,dso_from,dso_to
	assert_rows <<-EOF
		6 lib.so lib.so
		1 lib.so [kernel.kallsyms]
		1 [kernel.kallsyms] [kernel.kallsyms]
	EOF
	report_like_perf -c p -d lib.so -F sample,addr_from,addr_to
	assert_rows <<-EOF
		2 [.] main+0x10 [.] aa
		2 [.] aa+0x1e [.] aa+0x10
		2 [.] aa+0x3e [.] main+0x12
	EOF
	report_like_perf -d lib.so -F sample,srcline_from,srcline_to
	assert_rows <<-EOF
		2 lib.c:18 lib.c:18
		2 lib.c:2 lib.c:17
		2 lib.c:20 lib.c:2
	EOF
	report_like_perf -d lib.so -v -F sample,symbol_from,symbol_to,dso_to
}

@test "the plain keys of code mean the target, and each end has the mark of its own space" {
	usual_recording
	report "$KALLSYMS" -F sample,dso,symoff,srcline,addr_from
	assert_rows <<-EOF
		2 lib.so [.] aa+0x10 lib.c:18 [.] aa+0x1e
		2 lib.so [.] aa+0x0 lib.c:17 [.] main+0x10
		2 lib.so [.] main+0x12 lib.c:2 [.] aa+0x3e
		1 [kernel.kallsyms] [k] entry+0x0 entry+0 [.] bb+0x20
		1 [kernel.kallsyms] [k] work+0x0 work+0 [k] entry+0x8
	EOF
}

@test "functions at one offset of different libraries stay apart" {
	recording <<-EOF
		$(map_section twin.so .text 0x500000)
		sample ip=$MAIN branches=$MAIN+2:$AA,0x500002:$AA,0x500002:$AA
	EOF
	report -F sample,addr_from
	assert_rows <<<$'2 [.] twin_of_main+0x2\n1 [.] main+0x2'
	report -F sample,symbol_from
	assert_rows <<<$'2 [.] twin_of_main\n1 [.] main'
}

@test "an unnamed offset is one row wherever it was loaded, and its file's name is whole" {
	recording <<-EOF
		mmap2 start=0x700000 name=/no/such/library-with-a-long-name.so
		mmap2 start=0x710000 name=/no/such/library-with-a-long-name.so
		sample ip=$MAIN branches=0x700010:0x700020,0x710010:0x710020
	EOF
	report -F sample,dso_from,symbol_from,symbol
	assert_rows <<<"2 library-with-a-long-name.so [.] 0x0000000000000010 [.] 0x0000000000000020"
	assert_contains "$stderr" "library-with-a-long-name.so: missing"
}

@test "each outcome of a branch is one row" {
	recording <<-EOF
		repeat 3
			sample ip=$MAIN branches=$AA:$BB:$PREDICTED,$AA:$BB:$MISSED+$IN_TX,$AA:$BB:$PREDICTED
			sample ip=$MAIN branches=$AA:$BB:$ABORT:40000,$AA:$BB:$MISSED+$IN_TX,$AA:$BB:$PREDICTED
		end
	EOF
	report -F sample,mispredict,in_tx,abort,cycles,local_weight
	assert_rows <<-EOF
		9 N . . - 1
		6 Y T . - 1
		3 N/A . A 40000 40000
	EOF
}

@test "filters test the sampled instruction, and -U both ends too" {
	recording <<-EOF
		sample ip=$MAIN branches=$AA:$BB,0x10:$BB,$AA:$BB
		sample ip=$BB branches=$BB:$MAIN
		sample ip=0x10 branches=$AA:$MAIN
	EOF
	report_like_perf -S main,other -F overhead,symbol_to
	assert_rows <<<"60.00% [.] bb"
	report_like_perf -S main,other --percentage relative -F overhead,symbol_from
	assert_rows <<<$'66.67% [.] aa\n33.33% [H] 0x0000000000000010'
	report_like_perf -U -F sample,symbol_from,symbol_to
	assert_rows <<<$'2 [.] aa [.] bb\n1 [.] bb [.] main'
}

@test "branches with types are followed by their statistics" {
	recording <<-EOF
		sample ip=$MAIN branches=$AA:$AA+8:$COND,$AA+8:$AA:$COND,$AA+8:$AA:$COND,$AA:$BB
		sample ip=$MAIN branches=$MAIN:$MAIN+0x1000:$CALL,$WORK:$MAIN:$RET
	EOF
	local expected
	expected=$(
		cat <<-EOF
			# Branch Statistics:
			#
			COND_FWD:  20.0%
			COND_BWD:  40.0%
			CROSS_4K:  20.0%
			CROSS_2M:  20.0%
			    COND:  60.0%
			    CALL:  20.0%
			     RET:  20.0%
		EOF
	)
	report -s comm
	assert_contains "$output" "$expected"
	# perf counts each branch as the first one of its row.
	! have_reference_perf || assert_contains "$(perf_report -s addr_from,addr_to)" "$expected"

	recording <<<"sample ip=$MAIN branches=$AA:$BB:$FAULT_DATA,$AA:$BB:$CALL"
	report -s comm
	assert_contains "$output" $'    CALL:  50.0%\nFAULT_DATA:  50.0%'
}

@test "sorting by symbol adds the instructions per cycle of its blocks" {
	usual_recording
	# aa ran 16 instructions in 4 cycles and 24 in 10. Together they are 32 of its 128.
	report -d lib.so -s symbol
	assert_rows <<-EOF
		50.00% [.] aa 2.86 [ 25.0%]
		25.00% [.] main 0.00 [ 0.0%]
	EOF
	! have_reference_perf || assert_contains "$("$PERF" report --stdio -s symbol)" " 2.86  ["
}

@test "--total-cycles ranks the blocks" {
	usual_recording
	report "$KALLSYMS" --total-cycles
	assert_rows <<-EOF
		55.56% 20 52.63% 10 [lib.c:18 -> lib.c:20] lib.so
		22.22% 8 21.05% 4 [lib.c:17 -> lib.c:18] lib.so
		16.67% 6 15.79% 3 [lib.c:1 -> lib.c:2] lib.so
		5.56% 2 10.53% 2 [entry+0 -> entry+8] [kernel.kallsyms]
	EOF
	report "$KALLSYMS" --total-cycles --percent-limit 20 -t '|'
	assert_rows <<-EOF
		55.56%| 20| 52.63%| 10| [lib.c:18 -> lib.c:20]| lib.so
		22.22%| 8| 21.05%| 4| [lib.c:17 -> lib.c:18]| lib.so
	EOF
	report "$KALLSYMS" --total-cycles -S work
	assert_rows <<<"5.56% 2 100.00% 2 [entry+0 -> entry+8] [kernel.kallsyms]"
}

@test "--total-cycles leaves out what -U does" {
	recording <<-EOF
		sample ip=$MAIN branches=$AA+0x50:$BB:0:600
		sample ip=1 branches=$BB+0x50:$AA:0:900
	EOF
	report --total-cycles -U -q
	assert_equal "$(rows | cut -d' ' -f1,2)" "100.00% 600"
}

@test "--total-cycles shows every member of a group" {
	recording "$BRANCH_EVENT name=a"$'\n'"$BRANCH_EVENT name=b"$'\ngroup' <<-EOF
		sample ip=$MAIN branches=$AA+0x50:$BB:0:600
		sample event=1 ip=$MAIN branches=$BB+0x50:$AA:0:900
	EOF
	report --total-cycles -q
	assert_equal "$(rows | cut -d' ' -f2 | xargs)" "600 900"
	refused "--group" --total-cycles --group
}

@test "--ignore-callees is refused for branches" {
	recording "$BRANCH_EVENT fields=+branches,+chain" <<<"sample ip=$AA chain=USER,$AA,$MAIN branches=$CALL_AND_LOOP"
	report_exits 2 -b --ignore-callees main
	assert_contains "$stderr" "not branches"
}

@test "--total-cycles has perf's layout" {
	recording <<-EOF
		sample ip=$MAIN times=40 branches=$BB+0x50:$AA:0:60000,$AA+0x30:$BB+0x10:0:1500,$MAIN+4:$AA:0:0
	EOF
	report --total-cycles
	assert_rows <<-EOF
		97.56% 2.4M 97.56% 60.0K [lib.c:34 -> lib.c:38] lib.so
		2.44% 60.0K 2.44% 1.5K [lib.c:17 -> lib.c:20] lib.so
	EOF
	recording <<<"sample ip=$MAIN branches=$AA+0x50:$BB:0:600,$AA+0x30:$AA+0x40:0:15"
	report_like_perf --total-cycles
}

@test "--branch-history shows the branches before a sample, the newest first" {
	recording <<-EOF
		sample ip=$MAIN+0x20 times=3 branches=$CALL_AND_LOOP
		sample ip=$MAIN+0x20 branches=$AA+0x3e:$MAIN+0x12:$MISSED+$ABORT+$RET:14,$BB+2:$AA+0x30:$PREDICTED+$COND
	EOF
	report --branch-history -g callee
	assert_rows <<-EOF
		100.00% lib.c:3 [.] main lib.so 63.6% 1 5
		|
		---main lib.c:2 (RET predicted:75.0% abort:25.0%)
		aa lib.c:20 (cycles:11)
		|
		|--75.00%--aa lib.c:18 (predicted:0.0%)
		| aa lib.c:18 (cycles:4)
		| aa lib.c:17
		| main lib.c:2 (cycles:3)
		|
		--25.00%--aa lib.c:20 (COND_BWD)
		bb lib.c:33
	EOF
	report_like_perf --branch-history -g callee -s srcline,dso
	report_like_perf --branch-history --no-children -g folded -s dso
}

@test "by default a history runs from the oldest branch, each from its source to its target" {
	recording <<<"sample ip=$WORK mode=kernel branches=$AA+0x20:$ENTRY:$PREDICTED:7,$MAIN:$AA:$PREDICTED"
	report "$KALLSYMS" --branch-history -s dso
	assert_rows <<-EOF
		100.00% [kernel.kallsyms]
		|
		---main lib.c:1
		aa lib.c:17
		aa lib.c:19 (cycles:7)
		entry +0
	EOF
	report "$KALLSYMS" -g folded,branch -s dso
	assert_rows <<<$'100.00% [kernel.kallsyms]\n100.00% main;aa;aa;entry'
}

@test "a history has each loop once, and goes on with the callers that it does not show" {
	local turn=$BB+0x30:$BB+0x10:$PREDICTED:5
	recording "event fields=+branches,chain branch_type=any" <<-EOF
		sample ip=$BB+0x20 chain=USER,$BB+0x20,$AA+0x15,$MAIN+0x25 branches=$turn,$turn,$turn,$turn,$AA+0x10:$BB:$PREDICTED:2
	EOF
	report --branch-history -g callee -s dso
	assert_rows <<-EOF
		100.00% lib.so
		|
		---bb lib.c:34
		bb lib.c:36 (cycles:5)
		bb lib.c:33
		aa lib.c:18 (cycles:2 iter:3 avg_cycles:5)
		main lib.c:3 (calltrace)
	EOF
	report_exits 2 -s callchain_branch_cycles
	assert_contains "$stderr" "need --branch-history"
}

@test "a mode without its data names the option that records it" {
	recording "event" <<<"sample ip=$MAIN"
	local option
	for option in -b --total-cycles --branch-history; do
		report_exits 2 "$option"
		assert_contains "$stderr" "record with -b"
	done
	report_exits 2 -s symbol_from
	assert_contains "$stderr" "'symbol_from' needs branch mode"

	recording <<<"sample ip=$MAIN branches=$AA:$BB"
	report_exits 2 --total-cycles
	assert_contains "$stderr" "no branch has a count of cycles"
	report_exits 2 --total-cycles -s dso
	assert_contains "$stderr" "takes no --sort"
}

@test "many branches give perf's report at any number of threads" {
	local branch="$MAIN+2*rand(384):$MAIN+2*rand(384):$PREDICTED:rand(4)"
	recording <<<"sample ip=$MAIN times=30000 branches=$branch,$branch,$branch,$branch,$branch"
	report_like_perf
	report_like_perf -F sample,srcline_from,addr_to
	local option expected
	for option in -v --branch-history --total-cycles -ssymbol; do
		report "$option" -j 1
		expected=$output
		report "$option" -j 5
		assert_output <<<"$expected"
	done
}

@test "public recordings of branches" {
	local name
	for name in autofdo-test-lbr-3.3 simpleperf-x86-lbr; do
		corpus_like_perf "$name.data"
	done
	# perf credits this one's kernel branches to a module whose address was hidden.
	corpus_like_perf simpleperf-x86-branch.data -s comm,cycles
	for name in autofdo-arm64-etm-{module,vmlinux} quipper-{arm64-branch-hw-index,branch-4.14}; do
		corpus_like_perf "$name.data" -F overhead,sample,comm,dso_from,symbol_from,symbol_to
	done
	for name in autofdo-discriminator-lbr-6.8 quipper-{branch-spec,raw-callgraph-branch-3.4}; do
		corpus_like_perf "$name.data" -w 0,0,32,32,32 -F overhead,sample,comm,dso_from,dso_to
	done
}
