#!/usr/bin/env bats
# Children and call graphs, on recordings whose every stack is spelt out.

# shellcheck disable=SC2154 # bats sets output and stderr.

load helpers

FUNCTIONS=(main aa bb cc dd sys_ee)
# An address inside each of those, and inside the kernel's two.
MAIN=0x400010 AA=0x400110 BB=0x400210 CC=0x400310 DD=0x400410 SYS_EE=0x400510
ENTRY=0xffffffff81000110 WORK=0xffffffff81000210

setup_file() {
	isolate
	local name
	for name in "${FUNCTIONS[@]}"; do
		printf '.globl %s\n.type %s, %%function\n%s: .skip 128\n' "$name"{,,}
		printf '%s_label: .skip 123\n' "$name"
		[[ $name == main ]] && echo '.byte 0xe8, 0, 0, 0, 0 # call' || echo '.skip 5'
		printf '.size %s, 256\n' "$name"
	done >lib.s
	gcc -shared -nostdlib -Wl,--build-id=0x"$(printf '1%.0s' {1..40})" -o lib.so lib.s
	printf 'ffffffff81000%s\n' '000 T _text' '100 T entry' '200 T work' '300 T asm_sysvec_timer' \
		'400 T _etext' >kallsyms
}

# library [MMAP-ARGUMENTS...]
library() {
	local offset
	offset=$(objdump -h "$BATS_FILE_TMPDIR/lib.so" | awk '$2 == ".text" { print $6 }')
	echo "mmap2 start=0x400000 offset=0x$offset name=$BATS_FILE_TMPDIR/lib.so" \
		"build_id=$(printf '1%.0s' {1..40}) $*"
}

# recording [HEAD] <SAMPLES: HEAD has the layout and the events.
recording() {
	{
		echo "${1:-event fields=+chain}"
		echo "mmap pid=-1 mode=kernel name=[kernel.kallsyms]_text start=0xffffffff81000000" \
			"offset=0xffffffff81000000"
		echo "comm name=p"
		library
		cat
	} | mkrecording
}

# stack PERIOD ADDRESS...: innermost first.
stack() {
	local IFS=,
	echo "sample period=$1 ip=$2 chain=USER,${*:2}"
}

usual_stacks() {
	stack 50 $AA $BB $MAIN
	stack 20 $AA $CC $MAIN
	stack 25 $BB $MAIN
	stack 5 $DD $AA $CC $MAIN
}

random_stacks() {
	awk -v main=$((MAIN)) 'BEGIN {
		srand(1)
		for (n = 0; n < 400; n++) {
			chain = rand() < 0.9 ? "," main : ""
			for (depth = 1 + int(rand() * 5); depth; depth--) {
				ip = main + 256 * (1 + int(rand() ^ 2 * 5)) + 8 * int(rand() * 2)
				chain = "," ip chain
			}
			print "sample period=" 1 + int(rand() * 9) " ip=" ip " chain=USER" chain
		}
	}'
}

# assert_stacks ARGUMENTS... <EXPECTED: periods and stacks, outermost first.
assert_stacks() {
	report -q --kallsyms "$BATS_FILE_TMPDIR/kallsyms" --no-children -s comm \
		-g folded,0,caller,period "$@"
	assert_equal "$(grep '^[0-9]' <<<"$output")" "$(cat)"
}

@test "the default report has Children, Self and graphs in caller order" {
	usual_stacks | recording
	report_like_perf -q --percent-limit 75
	assert_no_notes
	assert_contains "$output" "   100.00%     0.00%  p        lib.so         [.] main"
	report -q -S aa --no-children
	assert_output <<-'END'
		# symbol: aa
		    70.00%  p        lib.so
		            |
		            ---aa
		               |
		               |--50.00%--bb
		               |          main
		               |
		                --20.00%--cc
		                          main
	END
}

@test "--symbol-filter picks rows, those of callers too, and leaves their Children whole" {
	usual_stacks | recording
	report_like_perf -q -g none --symbol-filter aa
	assert_rows <<<"75.00% 70.00% p lib.so [.] aa"
	report_like_perf -q -g none mai
	assert_rows <<<"100.00% 0.00% p lib.so [.] main"
	report main
	assert_no_notes
	report -S main
	assert_contains "$stderr" "--symbol-filter also finds callers"
	report -q -g none --percentage relative aa
	assert_rows <<<"75.00% 70.00% p lib.so [.] aa"
}

@test "a kernel caller has the recorded dso_size, as the samples do" {
	mkrecording <<-END
		event fields=+chain
		mmap2 mode=kernel prot=0 name=[kernel.kallsyms]_text start=0xffffffff81000000 size=4096
		sample mode=kernel ip=$WORK chain=KERNEL,$WORK,$ENTRY
	END
	report -q -g none -s dso_size
	assert_rows <<<"100.00% 100.00% 4096"
}

@test "every kind of graph is perf's" {
	require_reference_perf
	random_stacks | recording
	local children mode order
	for children in --children --no-children; do
		for order in caller callee; do
			for mode in graph fractal folded graph,0,period fractal,10,count folded,0,count \
				graph,2,2 fractal,0.5,1 folded,0,3 graph,address none; do
				report $children -g $mode,$order
				# perf reads that mark from memory that it has not set.
				assert_equal "$(comparable <<<"$output")" \
					"$(perf_report $children -g $mode,$order | sed 's/\] (inlined)/]/')" ||
					fail "with: $children -g $mode,$order"
			done
		done
	done
}

@test "options that bear on graphs act as in perf" {
	require_reference_perf
	random_stacks | recording
	local options
	for options in -g -G '-G --no-children' '-s sym' '-s sym --no-children' '-s dso' '-n' \
		'--percent-limit 30' '--percent-limit 30 -g graph,5' '-S sys_ee' \
		'-t : -g folded' '--no-children --max-stack 2' '--no-children --ignore-callees bb' \
		'--no-children -s parent' '--no-children -p ^bb' '--no-children -p ^bb -x' '-p ^bb' \
		'-F overhead,sym' --no-inline; do
		# shellcheck disable=SC2086 # several words
		assert_same_as_perf $options
	done
}

@test "recursion counts once, whatever the keys" {
	stack 10 $AA $BB $AA $BB $AA $MAIN | recording
	local keys
	for keys in sym time,sym socket,sym comm; do
		report -g none -s $keys
		assert_equal "$(rows | cut -d' ' -f1 | sort -u)" 100.00%
	done
}

@test "a flat chain's value is its own" {
	{ stack 25 $AA $BB && stack 75 $AA $BB $MAIN; } | recording
	report -q --no-children -g flat -s comm
	assert_rows <<-END
		100.00% p
		75.00%
		aa
		bb
		main
		25.00%
		aa
		bb
	END
}

@test "--max-stack keeps the frames nearest the leaf in caller order too" {
	stack 1 $DD $CC $BB $MAIN | recording
	assert_stacks --max-stack 2 <<<"1 cc;dd"
}

@test "stacks are whole by default, however deep" {
	# shellcheck disable=SC2046 # one word a frame
	stack 1 $(printf "$AA %.0s" {1..300}) $MAIN | recording
	report -g none -s sym
	assert_contains "$(rows)" "100.00% 0.00% [.] main"
}

@test "--ignore-callees charges the matching function in either order" {
	usual_stacks | recording
	assert_stacks --ignore-callees '^cc$' <<-END
		50 main;bb;aa
		25 main;cc
		25 main;bb
	END
}

@test "-p and -x keep the samples under a matching function" {
	{ usual_stacks && stack 100 $DD $SYS_EE $MAIN; } | recording
	report -g none --no-children -s parent
	assert_equal "$(rows | sort)" $'50.00% [other]\n50.00% sys_ee'
	report -g none --no-children -s sym -p '^cc$' -x
	assert_rows <<-END
		10.00% [.] aa cc
		2.50% [.] dd cc
	END
}

@test "a return address just past a function belongs to it, but a leaf there does not" {
	stack 1 0x400300 0x400100 | recording
	assert_stacks <<<"1 main;cc"
}

@test "a return address that follows no call stays where it is" {
	stack 1 $DD 0x400200 $MAIN | recording
	assert_stacks <<<"1 main;bb;dd"
}

@test "a kernel function interrupted at its first byte keeps its name" {
	local stub=0xffffffff81000310 between=0xffffffff81000200
	recording <<-END
		sample mode=kernel ip=$stub chain=KERNEL,$stub,$between period=2
		sample mode=kernel ip=$WORK chain=KERNEL,$WORK,$between
	END
	# In the second, the call is the last instruction of `entry`.
	assert_stacks <<<$'2 work;asm_sysvec_timer\n1 entry;work'
}

@test "a label inside a function takes none of its frames" {
	stack 1 0x4001c0 0x4000c0 | recording
	assert_stacks <<<"1 main;aa"
}

@test "relative percentages hold for graphs too" {
	usual_stacks | recording
	report -q --no-children -g folded -S aa --percentage relative
	assert_contains "$output" $'71.43% aa;bb;main\n28.57% aa;cc;main'
}

@test "bars stay in their columns beyond 32 levels" {
	local chain=("$MAIN") depth
	for ((depth = 0; depth < 40; depth++)); do
		stack 1 $BB "${chain[@]}"
		chain=("$AA" "${chain[@]}")
	done | recording
	report -q --no-children -s comm -g graph,0,caller
	# Each of the levels above still has its `bb` to come.
	assert_equal "$(grep -m1 -e '--5.00%--aa' <<<"$output" | tr -cd '|' | wc -c)" 38
}

@test "kernel callers are marked as such, and each mode starts at an exact address" {
	recording <<<"sample mode=kernel ip=$WORK chain=KERNEL,$WORK,$ENTRY,USER,0x400100,$MAIN"
	assert_stacks <<<"1 main;aa;entry;work"
	report -g none -s sym --kallsyms "$BATS_FILE_TMPDIR/kallsyms"
	assert_contains "$(rows)" "100.00% 0.00% [k] entry"
}

@test "host frames survive a guest mark and a mark that nobody knows" {
	recording <<-END
		sample period=2 mode=kernel ip=$WORK chain=KERNEL,$WORK,$ENTRY,GUEST,-2176,0x1234
		sample ip=$AA chain=USER,$AA,$MAIN,-1,$BB
	END
	assert_stacks <<-END
		2 0x1234;entry;work
		1 main;aa
	END
}

@test "an unnamed address is one row, wherever its file was loaded" {
	recording <<-END
		mmap2 pid=1 start=0x10000 name=/no/such.so
		fork pid=2 ppid=1
		mmap2 pid=2 start=0x20000 name=/no/such.so
		sample pid=1 ip=0x10040 chain=USER,0x10040,$MAIN
		sample pid=2 ip=0x20040 chain=USER,0x20040,$MAIN
	END
	report -g none -s sym
	assert_rows <<-END
		100.00% 100.00% [.] 0x0000000000000040
		100.00% 0.00% [.] main
	END
	assert_stacks <<<"2 main;0x40"
}

@test "deferred user frames of a sample in execve are the new program's" {
	mkrecording <<-END
		event name=e fields=+chain flags=+defer_callchain
		mmap2 start=0x1000 size=0x1000 name=/old
		sample mode=kernel chain=KERNEL,1,DEFERRED,7
		comm name=new exec
		sample mode=kernel chain=KERNEL,1,DEFERRED,7
		mmap2 start=0x1000 size=0x1000 name=/new
		deferred cookie=7 chain=0x1010
	END
	report script -F ip,dso
	assert_equal "$(grep -o '(/.*)' <<<"$output" | xargs)" "(/new) (/new)"
}

@test "-w leaves Self the width of its other title" {
	recording "event fields=+chain" <<<"sample ip=$AA chain=USER,$AA,$MAIN"
	report -g none -s sym -w 5,5,6
	assert_contains "$output" "# Children      Self"
}

@test "deferred user frames join their samples" {
	recording "event fields=+chain flags=+defer_callchain" <<-END
		sample period=4 mode=kernel ip=$WORK chain=KERNEL,$WORK,$ENTRY,DEFERRED,7
		sample period=2 mode=kernel ip=$ENTRY chain=KERNEL,$ENTRY,DEFERRED,7
		deferred cookie=7 chain=$AA,$MAIN
		sample period=1 mode=kernel ip=$WORK chain=KERNEL,$WORK,DEFERRED,8
		deferred cookie=9 chain=$BB,$MAIN
	END
	assert_stacks <<-END
		4 main;aa;entry;work
		2 main;aa;entry
		1 work
	END
}

@test "a sample inside execve keeps the frames of the old program" {
	recording <<-END
		comm name=p exec
		sample period=2 mode=kernel ip=$WORK chain=KERNEL,$WORK,USER,$AA,$MAIN
		sample period=1 ip=$AA chain=USER,$AA
	END
	assert_stacks <<-END
		2 main;aa;work
		1 $AA
	END
}

LBR_EVENT="event fields=+chain,+branches branch_type=user,call_stack,hw_index
feature bit=28 body=u32:1,str:branches,str:2"

@test "an LBR stack under a kernel sample starts at the user's instruction" {
	recording "$LBR_EVENT" <<-END
		sample period=2 mode=kernel ip=$WORK chain=KERNEL,$WORK,USER,$BB,$DD branches=$AA:$BB,$MAIN:$AA
		sample period=1 ip=$AA chain=USER,$AA branches=$MAIN:$AA
	END
	assert_stacks <<-END
		2 main;aa;bb;work
		1 main;aa
	END
}

@test "--stitch-lbr restores calls that the ring has overwritten" {
	recording "$LBR_EVENT" <<-END
		sample period=3 ip=$BB chain=USER,$BB hw_index=1 branches=$AA:$BB,$MAIN:$AA
		sample period=2 ip=$CC chain=USER,$CC hw_index=0 branches=$BB:$CC,$AA:$BB
		sample period=1 ip=$DD chain=USER,$DD hw_index=1 branches=$CC:$DD,$BB:$CC
	END
	assert_stacks <<-END
		3 main;aa;bb
		2 aa;bb;cc
		1 bb;cc;dd
	END
	assert_stacks --stitch-lbr <<-END
		3 main;aa;bb
		2 main;aa;bb;cc
		1 main;aa;bb;cc;dd
	END
}

@test "garbage in a stack copy yields no frames" {
	recording "event fields=+chain,+regs,+stack regs_mask=0x1c0" <<-END
		sample times=200 ip=$AA regs=6:0x7000+8*rand(6),7:0x7000,8:$AA stack=0x7000,$BB,0x7010,rand(99999),0x7000,$MAIN
	END
	assert_stacks <<<"200 aa"
	report
	assert_contains "$stderr" "of stacks end early"
}

@test "a stack copy that cannot be unwound is reported" {
	recording "event fields=+chain,+regs,+stack regs_mask=0x1c0" <<-END
		sample ip=$AA abi=1 regs=7:0x7000,8:$AA stack=$MAIN
	END
	assert_stacks <<<"1 aa"
	report
	assert_contains "$stderr" "only x86-64 and AArch64 code is unwound"
}

@test "--show-ref-call-graph lends stacks to an event that has none, within a thread" {
	recording "event fields=+chain name=a
event name=b/call-graph=no/" <<-END
		$(usual_stacks)
		sample tid=2 ip=$BB chain=USER,$BB
		sample event=1 period=7 ip=$DD
	END
	report --no-children -g folded,0,caller,period -s comm --show-ref-call-graph
	assert_contains "$output" "call-graph=no/', show reference callgraph"
	assert_contains "$output" $'\n7 main;cc;aa;dd'
	report --no-children -g folded,0,caller,period -s comm
	refute_contains "$output" $'\n7 '
}

@test "pipes, directories and compression give the graphs of a plain file" {
	random_stacks >samples
	recording <samples
	report
	local expected=$output layout
	for layout in pipe directory; do
		recording "layout $layout
event fields=+chain" <samples
		report
		assert_equal "$output" "$expected"
	done
	{ echo compress && cat samples; } | recording
	report
	assert_equal "$output" "$expected"
}

# The number of samples at each depth. Names would differ: perf prints absolute addresses.
depths() {
	awk -F';' '/^[0-9]/ { samples[NF] += $1 } END { for (n in samples) print n, samples[n] }' | sort -n
}

@test "public recordings have perf's stacks and Children" {
	require_corpus
	require_reference_perf
	local name folded=(--no-children -s dso -g 'folded,0,count')
	for name in aosp-linuxperf-callgraph-4.1 quipper-callgraph-3.8 simpleperf-x86-callgraph \
		simpleperf-arm64-two-functions; do
		cp "$CORPUS/$name.data" perf.data
		assert_same_as_perf --symfs . -s dso -g none
		report --symfs . "${folded[@]}"
		assert_equal "$(depths <<<"$output")" "$(perf_report --symfs . "${folded[@]}" | depths)"
	done
}
