# shellcheck shell=bash
# Branch and memory modes. Few machines can record them, so the samples are made up, over real code.

MODES_CODE=0x400000 MODES_HEAP=0x7f0000000000

# modes_head: the start of a script, with the C library mapped. Sets MODES_SIZE to its code's.
modes_head() {
	local library offset
	library=$(realpath "$(cc -print-file-name=libc.so.6)")
	read -r MODES_SIZE offset < <(objdump -h "$library" | awk '$2 == ".text" { print "0x" $3, "0x" $6 }')
	echo "comm name=subject"
	echo "mmap2 start=$MODES_CODE size=$MODES_SIZE offset=$offset name=$library" \
		"build_id=$(readelf -n "$library" | awk '/Build ID/ { print $3 }')"
}

# A program runs round a path of 20,000 branches, and each sample holds 32 of them.
make_branches() {
	local age branches=()
	{
		echo "event fields=+branches branch_type=any"
		echo "header branch_stack"
		modes_head
		for ((age = 32; age > 0; age--)); do
			branches+=("$MODES_CODE+(j*16+$age)*7919%$MODES_SIZE+24:$MODES_CODE+(j*16+$age+1)*7919%$MODES_SIZE:2-rand(20)/19:1+rand(8)")
		done
		local IFS=,
		printf '%s\n' "repeat 160" "repeat 1250" \
			"sample ip=$MODES_CODE+(j*16+33)*7919%$MODES_SIZE branches=${branches[*]}" end round end
	} | "$TOOLS/mkrecording" "$1"
}

# 500 instructions load from 20 places each: most of them from the cache, and some from memory.
make_accesses() {
	{
		echo "event fields=+addr,weight_struct,data_src"
		modes_head
		echo "mmap2 start=$MODES_HEAP size=0x10000000 name=//anon prot=3"
		local where="ip=$MODES_CODE+j*7919%$MODES_SIZE addr=$MODES_HEAP+j*4096+rand(20)*8"
		printf '%s\n' "repeat 400" "repeat 500" \
			"sample times=9 $where weight=5+rand(4),9 data_src=0x228100142" \
			"sample $where weight=200+rand(8),210 data_src=0x1a50101042" end round end
	} | "$TOOLS/mkrecording" "$1"
}

bench branches 20 branches
bench branches-ipc 20 branches -s dso,symbol
bench total-cycles 20 branches --total-cycles
bench branch-history 20 branches --branch-history
bench memory 20 accesses --mem-mode
bench memory-lines 20 accesses --mem-mode -s mem,sym,dcacheline
