#!/usr/bin/env bats
# --mem-mode, and the weights and page sizes of samples.

# shellcheck disable=SC2154 # bats sets output and stderr.

load helpers
load spelt_out

MEMORY_EVENT="event fields=+addr,weight_struct,data_src,transaction,phys_addr,data_page_size,code_page_size"

# The parts of perf_mem_data_src.
LOAD=2 STORE=4 HIT=$((2 << 5)) MISS=$((4 << 5)) FLAG_L1=$((8 << 5)) FLAG_L3=$((64 << 5))
SNOOP_NONE=$((2 << 19)) SNOOP_HITM=$((16 << 19)) LOCKED=$((2 << 24))
TLB_HIT=$((10 << 26)) TLB_MISS=$((20 << 26))
L1=$((1 << 33)) L3=$((3 << 33)) RAM=$((13 << 33)) REMOTE=$((1 << 37)) BLOCKED=$((2 << 40))
NEAR=$((LOAD | HIT | FLAG_L1 | L1 | SNOOP_NONE | TLB_HIT))
FAR=$((STORE | MISS | RAM | REMOTE | SNOOP_HITM | LOCKED | TLB_MISS | BLOCKED))

# recording [HEAD] <SAMPLES
recording() {
	spell_out "${1:-$MEMORY_EVENT}"
}

usual_recording() {
	recording "$@" <<-EOF
		default period=1000
		sample ip=$AA addr=$HEAP+0x48 weight=60,70,5 data_src=$FAR phys_addr=0x1048 data_page_size=0x200000
		sample ip=$AA+2 addr=$HEAP+0x50 weight=10,12,1 data_src=$NEAR times=3 data_page_size=4096
		sample ip=$BB addr=0x10 weight=9 data_src=$NEAR code_page_size=0x40000000
		sample ip=$BB addr=0x10 weight=0 code_page_size=4096
	EOF
}

@test "--mem-mode weighs each access" {
	usual_recording
	report_like_perf --mem-mode
	assert_contains "$output" $'# Total weight : 100\n# Sort order   : local_weight,mem,sym,'
	assert_rows <<-EOF
		60.00% 60 Remote RAM miss [.] aa lib.so [.] 0x0000000000800048 anon HitM L2 miss Yes Data 70 5
		30.00% 10 L1 hit [.] aa lib.so [.] 0x0000000000800050 anon None L1 hit No N/A 12 1
		9.00% 9 L1 hit [.] bb lib.so [.] 0x0000000000000010 [unknown] None L1 hit No N/A 0 0
		1.00% 0 N/A [.] bb lib.so [.] 0x0000000000000010 [unknown] N/A N/A No N/A 0 0
	EOF
	assert_no_notes
	report_like_perf --mem-mode -s +pid -t ,
	report_like_perf --mem-mode -v
}

@test "a variable of the kernel is named beyond its recorded mapping" {
	printf 'ffffffff81%s\n' '000000 T _text' '000100 T entry' '400000 B in_bss' '400100 B _end' >kallsyms
	recording <<-EOF
		sample mode=kernel ip=$ENTRY addr=0xffffffff81400008 weight=3
		sample mode=kernel ip=$ENTRY addr=0xffffffff91400008 weight=1
	EOF
	report --kallsyms kallsyms --mem-mode -F overhead,symbol_daddr,dso_daddr
	assert_joined_rows "75.00% [k] in_bss+0x8 [kernel.kallsyms];25.00% [k] 0xffffffff91400008 [unknown]"
}

@test "a pipe gives the same report" {
	usual_recording
	report --mem-mode
	local expected=$output

	usual_recording $'layout pipe\n'"$MEMORY_EVENT"
	STDIN=perf.data report --mem-mode -i -
	assert_output <<<"$expected"
}

@test "accesses are reported even if branches were recorded too" {
	usual_recording "$MEMORY_EVENT,branches"$'\nheader branch_stack'
	report --mem-mode -F period,sym
	assert_rows <<<$'90 [.] aa\n10 [.] bb'
}

@test "weights are keys and means in any mode" {
	usual_recording
	report_like_perf -s weight,ins_lat,p_stage_cyc,local_weight,local_ins_lat,local_p_stage_cyc
	assert_rows <<-EOF
		50.00% 30 36 3 10 12 1
		16.67% 60 70 5 60 70 5
		16.67% 9 0 0 9 0 0
		16.67% 0 0 0 0 0 0
	EOF
	report_like_perf -s retire_lat,local_retire_lat
	report_like_perf -F weight1,weight2,weight3,sym
	assert_rows <<<$'22.5 26.5 2.0 [.] aa\n4.5 0.0 0.0 [.] bb'
	report_like_perf -F weight,ins_lat,retire_lat,sym
	assert_rows <<<$'22.5 26.5 2.0 [.] aa\n4.5 0.0 0.0 [.] bb'
}

@test "the latencies have the names that the recorded machine gives them" {
	usual_recording "$MEMORY_EVENT"$'\nheader arch=ppc64le'
	report_like_perf --mem-mode -s local_ins_lat,local_p_stage_cyc,ins_lat,p_stage_cyc
	assert_contains "$output" "Finish Cyc     Dispatch Cyc   Global Finish_cyc  Global Dispatch_cyc"

	usual_recording "$MEMORY_EVENT"$'\nheader arch=aarch64'
	report --mem-mode
	assert_contains "$output" $'Blocked     Local INSTR Latency\n'
}

@test "pages, physical addresses and instructions" {
	usual_recording
	report_like_perf --mem-mode -F period,data_page_size,code_page_size,phys_daddr,symbol_iaddr
	assert_rows <<-EOF
		60 2M N/A [.] 0x0000000000001048 [.] aa
		30 4K N/A [.] 0000000000000000 [.] aa
		9 N/A 1024M [.] 0000000000000000 [.] bb
		1 N/A 4K [.] 0000000000000000 [.] bb
	EOF
}

@test "data has the name of its variable, and the offset within it" {
	recording <<-EOF
		sample ip=$AA addr=$TABLE+8 weight=5
		sample ip=$AA addr=$COUNTERS+0x48 weight=3
		sample ip=$AA addr=$COUNTERS+0x7f weight=1
	EOF
	report_like_perf --mem-mode -F period,symbol_daddr,dso_daddr
	assert_rows <<-EOF
		5 [.] table+0x8 lib.so
		3 [.] counters+0x48 lib.so
		1 [.] counters+0x7f lib.so
	EOF
	report --mem-mode -F period,dcacheline
	assert_rows <<<$'5 [.] table+0x0\n4 [.] counters+0x40'
}

@test "an address is looked up in its own space, whatever the sample's mode" {
	recording <<-EOF
		sample mode=kernel ip=$WORK addr=$TABLE+8 weight=5
		sample ip=$AA addr=$TABLE+8 weight=5
		sample ip=$AA addr=$ENTRY weight=3
	EOF
	report "$KALLSYMS" --mem-mode -F period,symbol_daddr,dso_daddr
	assert_rows <<<$'10 [.] table+0x8 lib.so\n3 [k] entry [kernel.kallsyms]'
}

@test "processes share the cache lines of files and of shared memory only" {
	recording <<-EOF
		mmap2 start=0x900000 name=/SYSV00000000 prot=3 map_flags=1
		fork pid=2 ppid=1
		repeat 2
			sample pid=i+1 ip=$AA addr=$HEAP+0x48+i weight=10+i
			sample pid=i+1 ip=$AA addr=0x900080+i weight=20
			sample pid=i+1 ip=$AA addr=0x7f+i weight=1+i
		end
	EOF
	report --mem-mode -F period,dcacheline
	assert_rows <<-EOF
		40 [s] 0x0000000000900080
		11 [.] 0x0000000000800040
		10 [.] 0x0000000000800040
		2 [X] 0x0000000000000080
		1 [X] 0x0000000000000040
	EOF
}

@test "cache lines have the size that was recorded" {
	local caches=u32:1,u32:1,u32:1,u32:128,u32:64,u32:8,str:Data,str:64K,str:0
	recording "$MEMORY_EVENT"$'\n'"feature bit=20 body=$caches" <<-EOF
		sample ip=$AA addr=$TABLE+0x80 weight=1
		sample ip=$AA addr=$TABLE+0xc0 weight=1
	EOF
	report --mem-mode -F period,dcacheline
	assert_rows <<<"2 [.] table+0x80"
}

@test "accesses that differ only in the level's number, or in their process's map, stay apart" {
	recording <<-EOF
		$(map_section twin.so .data "$HEAP" pid=2 prot=3)
		sample ip=$AA addr=$HEAP weight=2 data_src=$HIT+$L1
		sample ip=$AA addr=$HEAP weight=1 data_src=$HIT+$L3 pid=2
	EOF
	report --mem-mode -s mem
	assert_rows <<<$'66.67% L1 hit\n33.33% L3 hit'
	report --mem-mode -s symbol_daddr
	assert_rows <<<$'66.67% [.] 0x0000000000800000\n33.33% [.] table+0x0'
}

@test "every data source is worded as perf does" {
	local source="rand(256)+rand(2)*0x100+rand(4)*0x4000+rand(32)*0x80000+rand(512)*0x1000000+rand(1024)*0x200000000+rand(5)*0x80000000000"
	recording <<-EOF
		sample ip=$AA weight=1000 data_src=$HIT+$FLAG_L1+$FLAG_L3
		repeat 400
			sample ip=$AA weight=i+1 data_src=$source
		end
	EOF
	report_like_perf --mem-mode -s local_weight,tlb,locked,blocked,snoop
	report_like_perf --mem-mode -F overhead,op,cache,memory,snoop,dtlb,sym
	report_like_perf --mem-mode -s local_weight,mem
	assert_contains "$output" " L1 or L3 hit"
}

@test "breakdowns have a cell for each class that occurs" {
	usual_recording
	report_like_perf --mem-mode -F overhead,op,cache,dtlb,sym
	assert_contains "$output" "#           ------ Mem Op -------  --- Cache ----  ------- D-TLB -------
# Overhead     Load  Store  Other       L1  Other   L1-Hit   Miss  Other  Symbol"
	assert_rows <<-EOF
		90.00% 30.0% 60.0% 0.0% 30.0% 60.0% 30.0% 60.0% 0.0% [.] aa
		10.00% 9.0% 0.0% 1.0% 9.0% 1.0% 9.0% 0.0% 1.0% [.] bb
	EOF
	report_like_perf --mem-mode -H -F overhead,cache,dso,sym
	assert_contains "$output" "L1  Other  Shared Object / Symbol"
}

@test "programs get means, classes and total weights as numbers" {
	usual_recording
	report --mem-mode --format csv -F weight1,op,sym
	assert_contains "$output" "op.Store"
	assert_contains "$output" "22.50,30.00,60.00,"
	report --mem-mode --format csv -s ins_lat
	assert_contains "${lines[2]}," ",36,"
}

@test "transactions and SIMD" {
	recording <<-EOF
		sample ip=$AA transaction=6 times=3
		sample ip=$AA transaction=0xff00000022 times=2
		sample ip=$AA
	EOF
	report_like_perf -F sample,transaction,simd,sym
	assert_rows <<<$'3 TX SYNC [.] aa\n2 TX CON NEITHER :ff [.] aa\n1 [.] aa'
}

@test "graphs are weighed too, without children" {
	recording "$MEMORY_EVENT,chain" <<-EOF
		sample ip=$AA weight=3 chain=USER,$AA,$MAIN+8
		sample ip=$AA weight=1 chain=USER,$AA,$BB+8
	EOF
	report_like_perf --mem-mode -s sym -g folded
	assert_rows <<<$'100.00% [.] aa\n75.00% main;aa\n25.00% bb;aa'
}

@test "a mode without its data names the option that records it" {
	recording "event" <<<"sample ip=$MAIN"
	report_exits 2 --mem-mode
	assert_contains "$stderr" "record with -d"
	report_exits 2 -s dcacheline
	assert_contains "$stderr" "'dcacheline' needs --mem-mode"
	report_exits 2 --mem-mode -b
	assert_contains "$stderr" "cannot be combined"
}

@test "the page faults of a real program fall in its array" {
	cat >touch.c <<-EOF
		volatile char pages[64 * 4096] __attribute__((aligned(4096))) = { 1 };
		int main(void) { for (int i = 0; i < 64; i++) pages[i * 4096 + 8] = 2; }
	EOF
	gcc -O1 -o touch touch.c
	record -e page-faults -c 1 -d ./touch
	report_like_perf --mem-mode -S main,other -F sample,symbol_daddr,dso_daddr
	assert_contains "$(rows)" "1 [.] pages+0x20008 touch"
}

@test "a public recording of loads" {
	local file=quipper-mem-weight-struct-5.17.data
	corpus_like_perf "$file" --mem-mode -s local_weight,mem,sym,dso,snoop,tlb,locked,blocked,ins_lat
	corpus_like_perf "$file" --mem-mode -F overhead,op,cache,memory,snoop,dtlb,weight1,weight2,dso
	report -i "$CORPUS/$file" --mem-mode -F period,symbol_daddr,dso_daddr
	assert_contains "$(rows)" "225 [.] 0x000055ffba5cda08 islandserver"
}
