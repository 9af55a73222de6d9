#!/usr/bin/env bats
# Source lines and inlined frames in reports.

load helpers
load names
load inlined

# Three samples in scramble() and one in mix(), each called by churn() and main().
sample_stacks() {
	local hot warm back
	hot=$(file_offsets program "$(address_at churn hot)")
	warm=$(file_offsets program "$(address_at churn 'calls scramble')")
	back=$(($(file_offsets program "$(address_at main 'calls churn')") + 1))
	sample_program "name=cycles fields=+chain" <<-END
		sample ip=@$hot chain=USER,@$hot,@$back times=3
		sample ip=@$warm chain=USER,@$warm,@$back
	END
}

@test "srcline and srcfile give the innermost line" {
	build_inlined gcc -fno-ipa-cp
	sample_stacks
	report_like_perf --no-children -g none -s srcline
	assert_rows <<<"75.00% $(line_of hot)"$'\n'"25.00% $(line_of 'calls scramble')"
	assert_no_notes
	report_like_perf --no-children -g none -s srcfile
	assert_rows <<<"100.00% inlined.h"
	report_like_perf --no-children -g none -s srcfile --full-source-path
	assert_rows <<<"100.00% $PWD/src/inlined.h"
}

@test "the caller that --ignore-callees charges has its line" {
	build_inlined gcc -fno-ipa-cp
	sample_stacks
	report --no-children -g none -s srcline --ignore-callees main
	assert_rows <<<"100.00% $(line_of 'calls churn')"
}

@test "a whole path starts at the folder of the build" {
	build_inlined gcc
	gcc -O2 -g src/inlined{,_other}.c -o program
	sample_stacks
	report --no-children -g none -s srcfile --full-source-path
	assert_rows <<<"100.00% $PWD/src/inlined.h"
}

@test "inlined frames are shown by default, and a clone only once" {
	build_inlined gcc
	sample_stacks
	local churn
	churn=$(nm program | grep -o 'churn\..*')
	report -s sym -g none
	assert_equal "$(rows | sort)" "$(sort <<-END
		100.00% 100.00% [.] $churn
		100.00% 0.00% [.] main
		100.00% 0.00% [.] mix (inlined)
		75.00% 0.00% [.] scramble (inlined)
	END
	)"
	report -s sym -g none --no-inline
	refute_contains "$output" inlined
}

@test "each frame of a graph has its own line" {
	build_inlined gcc -fno-ipa-cp
	sample_stacks
	report --no-children -s dso -g folded,callee,srcline,count
	assert_contains "$output" "3 scramble $(line_of hot) (inlined);mix $(line_of 'calls scramble') \
(inlined);churn $(line_of 'calls mix');main $(line_of 'calls churn')"
}

@test "a line's children include what is inlined at it, once" {
	build_inlined gcc
	sample_stacks
	report -s srcline -g none
	assert_equal "$(rows | sort)" "$(sort <<-END
		100.00% 0.00% $(line_of 'calls churn')
		100.00% 0.00% $(line_of 'calls mix')
		100.00% 25.00% $(line_of 'calls scramble')
		75.00% 75.00% $(line_of hot)
	END
	)"
	report -s srcfile -g none
	assert_equal "$(rows | sort)" $'100.00% 0.00% inlined.c\n100.00% 100.00% inlined.h'
}

@test "without debug information a row is an offset, and a frame has no line" {
	build_inlined gcc -fno-ipa-cp
	sample_stacks
	strip -g program
	report_like_perf --no-children -g none -s srcline
	[[ $(rows | head -1) =~ ^75.00%\ churn\+[0-9]+$ ]]
	report --no-children -s dso -g folded,callee,srcline,count
	assert_contains "$output" "4 churn ??:0;main ??:0"
	report -s srcline -g none
	[[ $(rows) =~ 100.00%\ 0.00%\ main\+[0-9]{1,2}$'\n' ]]
}

@test "a program that was rebuilt lends no lines" {
	build_inlined gcc
	sample_stacks
	build_inlined gcc -Dscramble=renamed
	report -s srcline
	refute_contains "$output" inlined
}

@test "a missing .dwo file is named" {
	build_inlined gcc -gsplit-dwarf
	sample_stacks
	mkdir kept
	mv ./*.dwo kept
	report -s sym -g none
	assert_contains "$stderr" "'program-inlined.dwo' is missing"
	cp program kept
	report -s sym -g none --symfs kept,flat
	assert_contains "$output" "scramble (inlined)"
	mv kept/* .
	report -s sym -g none
	assert_contains "$output" "scramble (inlined)"
	assert_no_notes
}

@test "a kernel module, whose DWARF is not relocated yet" {
	build_inlined gcc
	gcc -O2 -g -c src/inlined_other.c src/inlined.c
	ld -r --build-id inlined_other.o inlined.o -o program
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel start=0xffffffffc0000000 size=0x40000 name=$PWD/program.ko \
			build_id=$(build_id_of program)
		sample mode=kernel ip=0xffffffffc0000000+$(address_at churn hot)
	END
	mv program program.ko
	report -s srcline
	assert_rows <<<"100.00% $(line_of hot)"
}

@test "Node.js gives lines and code through its jitdump" {
	require_command node
	cat >spin.js <<-END
		function spin(value) {
			for (let i = 0; i < 1e5; i++)
				value = (value * 31 + i) % 1000003;
			return value;
		}
		for (let i = 0, value = 1; i < 300; i++) value = spin(value);
	END
	record -k mono -e cpu-clock:u node --perf-prof --no-turbo-inlining spin.js
	report -s srcline
	[[ $(rows | head -1) =~ spin.js:[23]$ ]] || fail "$output"
	report annotate --top 1
	assert_contains "$output" "value = (value * 31 + i) % 1000003;"
	refute_contains "$(awk '$1 + 0 > 1' <<<"$output")" .byte
}

@test "an address has one line where it was sampled, and another where a call returns to it" {
	require_command llvm-objdump
	printf '%s\n' 'void first(void) {}' 'void second(void) {}' 'int main(void) {' \
		'first();' 'second();' '}' >calls.c
	cc -g -Wl,--build-id calls.c -o program
	between=$(llvm-objdump -d program | grep -A1 '<first>$' | awk -F'[ :]+' 'END { print "0x" $2 }')
	between=$(file_offsets program "$between")
	sample_program "name=e fields=+chain" <<-END
		sample chain=USER,@$between period=3
		sample chain=USER,@$(offset_of program first),@$between
	END
	report -s comm --no-children -g folded,0,caller,address
	assert_contains "$output" "75.00% main calls.c:5"
	assert_contains "$output" "25.00% main calls.c:4;first calls.c:1"
}

@test "of branches that cost the same, the inlined ones come first" {
	build_inlined cc
	# shellcheck disable=SC2046 # an argument for each address
	file_offsets program $(addresses_in churn) | sed 's/.*/sample chain=USER,@&/' |
		sample_program "name=e fields=+chain"
	report -q -s comm --no-children -g graph,0,callee,address
	grep -E '^ {12}[| ]--' <<<"$output" | sed 's/.*(inlined)$/inlined/; t; s/.*/plain/' | uniq >kinds
	assert_equal "$(<kinds)" $'inlined\nplain'
}
