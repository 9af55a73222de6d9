#!/usr/bin/env bats
# The annotate command.

load helpers
load names
load inlined

# `ADDRESS COST...` for each instruction in the text on stdin.
costs() {
	sed -nE 's/^ +([0-9][0-9. ]*) :\s+([0-9a-f]+): .*/0x\2 \1/p' | tr -s ' '
}

# assert_costs HOT-COST WARM-COST ARGUMENTS...
assert_costs() {
	report annotate churn "${@:3}"
	assert_equal "$(costs <<<"$output" | grep -vE '^\w+( 0(\.00)?)+$' | sort)" \
		"$(printf '%s\n' "$HOT $1" "$WARM $2" | sort)"
}

@test "each kind of cost lands on its instruction" {
	build_inlined gcc
	sample_churn
	assert_costs 75.00 25.00
	assert_no_notes
	assert_costs 33.33 66.67 --percent-type local-hits
	assert_costs 60.00 20.00 --percent-type global-period
	assert_costs 25.00 50.00 --percent-type global-hits
	assert_costs 1 2 -n
	assert_costs 6 2 --show-total-period
	report annotate churn --stdio-color always
	assert_contains "$output" $'\e[31m   75.00\e[m'
}

@test "the percentages of a real run are perf's" {
	build_inlined gcc -fno-ipa-cp
	record -e cpu-clock:u ./program
	for type in local-period local-hits; do
		"$PERF" annotate -i perf.data --stdio --percent-type $type churn </dev/null | costs >expected
		grep -qv ' 0.00$' expected
		report annotate --percent-type $type churn
		assert_equal "$(costs <<<"$output")" "$(<expected)"
	done
}

@test "each event with samples has a column" {
	build_inlined gcc
	sample_churn
	sample_program name=cycles name=idle name=faults <<-END
		sample ip=@$(file_offsets program "$HOT")
		sample ip=@$(file_offsets program "$WARM") event=2
	END
	assert_costs "100.00 0.00" "0.00 100.00"
	assert_contains "${lines[0]}" "for cycles, faults (1, 1 samples"
}

@test "two builds of a function are annotated apart, though name, place and size agree" {
	local value script=("event name=e")
	for value in 1 2; do
		mkdir "$value"
		echo "int f(void) { return $value; }" | gcc -shared -Wl,--build-id -x c - -o "$value/program"
		script+=("mmap2 pid=$value start=0x400000 size=0x100000 name=$PWD/$value/program build_id=$(build_id_of "$value/program")"
			"sample pid=$value ip=0x400000+$(offset_of "$value/program" f)")
	done
	printf '%s\n' "${script[@]}" | mkrecording
	report annotate
	assert_equal "$(grep -c '<f>:' <<<"$output")" 2
}

@test "copies without a build id are one function, and builds at one path are both shown" {
	local value id
	mkdir copy
	echo "int f(void) { return 0; }" | gcc -shared -Wl,--build-id=none -x c - -o program
	cp program copy/
	mkrecording <<-END
		event name=e
		default start=0x400000 size=0x100000 ip=0x400000+$(offset_of program f)
		mmap2 pid=1 name=$PWD/program
		mmap2 pid=2 name=$PWD/copy/program
		sample pid=1
		sample pid=2
	END
	report annotate f --json
	assert_equal "$(json '.functions | length')" 1

	for value in 1 2; do
		echo "int f(void) { return $value; }" | gcc -shared -Wl,--build-id -x c - -o program
		id=$(build_id_of program)
		install -D program ".debug/.build-id/${id:0:2}/${id:2}/elf"
		mkrecording "$value.data" <<-END
			event name=e
			mmap2 start=0x400000 size=0x100000 name=$PWD/program build_id=$id
			sample ip=0x400000+$(offset_of program f)
		END
	done
	report annotate -i 1.data -i 2.data f --json
	assert_equal "$(json '.functions | length')" 2
}

@test "a function ranks by its greatest share, and several inputs give it once" {
	echo 'int f(void) { return 1; } int g(void) { return 2; }' | gcc -shared -Wl,--build-id -x c - -o program
	sample_program name=cycles name=faults <<-END
		sample ip=@$(offset_of program f)
		sample ip=@$(offset_of program g) event=1
	END
	report annotate --percent-limit 90
	assert_contains "$output" "<f>:"
	assert_contains "$output" "<g>:"
	report annotate -i perf.data -i perf.data f
	assert_contains "${lines[0]}" "(2, 0 samples"
}

@test "source lines and inlined functions come before their instructions" {
	build_inlined gcc
	sample_churn
	report annotate churn
	assert_contains "$(tr -s ' ' <<<"$output")" " : $(line_of hot) return (value * 2654435761U"
	assert_contains "$output" "in scramble, inlined at $(line_of 'calls scramble')"
	assert_contains "$output" "in mix, inlined at $(line_of 'calls mix')"
	report annotate churn --no-source
	refute_contains "$output" inlined
}

@test "the view by line gives each line its own cost and that of what it inlines" {
	build_inlined gcc
	sample_churn
	report annotate churn --source-only
	assert_equal "$(awk '$2 == "|" && $3 + 0 { print $1, $3, $(NF - 1) }' <<<"$output")" "$(printf '%s\n' \
		"0.00 100.00 mix" "75.00 75.00 hot" "25.00 100.00 scramble")"
}

@test "x86-64: targets are named, also behind the GOT, in either syntax" {
	[[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
	build_inlined gcc -fno-ipa-cp
	sample_churn
	report annotate main
	[[ $output =~ callq\ +[0-9a-f]+\ \<churn\> && $output =~ \<main\+0x[0-9a-f]+\> ]]
	[[ $output =~ \(%rip\).*\#\ [0-9a-f]+\ \<sink\> ]]
	report annotate main -M intel --asm-raw
	[[ $output =~ :\ \ \ e8(\ [0-9a-f]{2}){4}\ +call\  && $output == *"dword ptr [rip + "* ]]

	build_inlined gcc -fno-plt -fPIC -shared
	sample_churn
	report annotate main
	[[ $output =~ callq\ +\*0x[0-9a-f]+\(%rip\)\ +\#\ [0-9a-f]+\ \<other\> ]]
}

@test "AArch64, on any host" {
	build_inlined aarch64-linux-gnu-gcc -fno-ipa-cp
	sample_churn
	assert_costs 75.00 25.00
	report annotate main
	[[ $output =~ bl\ +[0-9a-f]+\ \<churn\> && $output =~ b\.ne\ +[0-9a-f]+\ \<main\+0x ]]
	assert_equal "$(costs <<<"$output" | cut -d ' ' -f 1)" \
		"$(aarch64-linux-gnu-objdump --disassemble=main program | sed -nE 's/^ +(\w+):.*/0x\1/p')"
}

@test "data in the code does not hide a sampled instruction" {
	[[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
	printf '%s\n' '.type f, @function' 'f: jmp 1f' '.byte 0xb8' '1: xor %eax, %eax' 'ret; ret; ret' \
		'.size f, . - f' | cc -shared -nostdlib -Wl,--build-id -x assembler - -o program
	sample_program <<<"sample ip=@$(offset_of program f)+3"
	report annotate f
	assert_contains "$output" ".byte  0xb8"
	[[ $output =~ 100.00\ :\ +[0-9a-f]+:\ +xorl ]]
	assert_contains "$output" "(no line information)"
}

@test "source that is missing or newer is said to be so, and moved source is found" {
	build_inlined gcc
	sample_churn
	mv src moved
	report annotate churn
	assert_contains "$output" "($PWD/src/inlined.h is missing)"
	report annotate churn --source-map "$PWD/sr=/none" --source-map "$PWD/src/=moved"
	assert_contains "$output" "/* hot */"
	refute_contains "$output" "is newer"
	report annotate churn --prefix moved --prefix-strip 99
	assert_contains "$output" "/* hot */"
	touch -d tomorrow moved/inlined.h
	rm moved/inlined.c
	mkfifo moved/inlined.c
	report annotate churn --source-map "$PWD/src=moved"
	assert_contains "$output" "(moved/inlined.h is newer than the binary"
	assert_contains "$output" "(moved/inlined.c cannot be read: not a regular file)"
}

@test "source with CRLF, escapes and bad UTF-8 stays text" {
	require_command jq
	build_inlined gcc
	sample_churn
	sed -i 's|/\* hot \*/|"\x1b[2J\xff"|; s/$/\r/' src/inlined.h
	report annotate churn
	assert_contains "$output" '+ 3); "\x1b[2J\xff"'$'\n'
	report annotate churn --json
	assert_contains "$(json '.functions[0].lines[].text')" $'"\e[2J\\xff"'
}

@test "the cache's copy is used once the program is rebuilt, and never the new one" {
	build_inlined gcc
	sample_churn
	local cached
	cached=$(id_path .debug "$(build_id_of program)")
	install -D program "$cached/elf"
	build_inlined gcc -O0 -Dscramble=renamed
	assert_costs 75.00 25.00
	assert_contains "$output" "in scramble,"
	rm -r .debug
	report_exits 2 annotate churn
	assert_equal "$output" ""
}

@test "without a name, the hottest functions" {
	build_inlined gcc -fno-ipa-cp
	sample_churn
	shown() {
		report annotate "$@"
		sed -nE 's/^ +: [0-9a-f]{16} <(.*)>:$/\1/p' <<<"$output" | paste -sd ' '
	}
	assert_equal "$(shown)" "churn main"
	assert_equal "$(shown --top 1)" churn
	assert_equal "$(shown --percent-limit 21)" churn
	assert_equal "$(shown -S main)" main
}

@test "an ambiguous name lists the candidates, each of which can be asked for" {
	require_command g++
	echo 'namespace a { int f(int x) { return x; } int f(long x) { return 2; } }
	      int g(int x) { return 3; }' | g++ -shared -Wl,--build-id -x c++ - -o program
	sample_program < <(for name in _ZN1a1fEi _ZN1a1fEl _Z1gi; do
		echo "sample ip=@$(offset_of program $name)"
	done)
	report_exits 2 annotate f
	assert_contains "$stderr" "'f' is ambiguous"
	mapfile -t candidates < <(grep -o "a::f([a-z]*)@0x[0-9a-f]*" <<<"$stderr")
	assert_equal "${#candidates[@]}" 2
	for name in "${candidates[@]}" "a::f(long)" "g(int)"; do
		report annotate "$name"
		assert_contains "$output" "<${name%@*}>:"
	done
	report annotate "f@${candidates[1]#*@}"
	report annotate g
	report_exits 2 annotate lon
	assert_contains "$stderr" "a::f(long)@"
	report_exits 2 annotate absent
	assert_contains "$stderr" "no function called 'absent' has samples"
}

@test "JSON holds the same as the text" {
	require_command jq
	build_inlined gcc
	sample_churn
	report annotate --json
	assert_equal "$(json '.functions | length')" 2
	assert_equal "$(json --arg hot "$HOT" '.functions[0].instructions[] | select(.address == $hot) |
		[.costs[0][], .frames[0, 1].function]')" '[1,6,75,"scramble","mix"]'
	assert_equal "$(json '[.functions[0].lines[].self[0].period] | add')" 8
}

@test "the kernel is annotated from a vmlinux, wherever it was loaded" {
	build_inlined gcc -fno-ipa-cp -nostdlib -static -fPIE -Wl,-e,main,--defsym=_text=main \
		-Wl,-Ttext=0xffffffff81000000
	HOT=$(address_at churn hot)
	WARM=$(address_at churn 'calls scramble')
	local text
	text=0x$(nm program | awk '$3 == "_text" { print $1 }')
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel start=$text+0x200000 offset=$text+0x200000 size=0x100000 \
			name=[kernel.kallsyms]_text build_id=$(build_id_of program)
		sample mode=kernel ip=$HOT+0x200000 times=3
		sample mode=kernel ip=$WARM+0x200000
	END
	assert_costs 75.00 25.00 -k program
	assert_contains "$output" "in scramble,"
}

@test "a module's calls are named by their relocations" {
	build_inlined gcc
	gcc -O2 -g -fno-reorder-functions -c src/inlined.c
	ld -r --build-id inlined.o -o program.ko
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel start=0xffffffffc0000000 size=0x4000 name=$PWD/program.ko \
			build_id=$(build_id_of program.ko)
		sample mode=kernel ip=0xffffffffc0000000+0x$(nm program.ko | awk '$3 == "main" { print $1 }')
	END
	report annotate main
	[[ $output =~ (callq|bl)\ +\<other\> && $output == *"# <sink>"* ]] || fail "$output"
}

@test "a report does not load Capstone" {
	build_inlined gcc
	sample_churn
	LD_DEBUG=files report
	refute_contains "$stderr" capstone
	LD_DEBUG=files report annotate
	assert_contains "$stderr" capstone
}

@test "options that make no sense are refused" {
	for options in "-M pascal" "--percent-type x" "--source-map x" "--prefix-strip 1" "a b" \
		"--source-only --no-source" "main --top 1"; do
		# shellcheck disable=SC2086 # Several words.
		report_exits 2 annotate $options
		refute_contains "$stderr" perf.data
	done
}

@test "a function is found by the name that reports give it, whatever aliases it has" {
	echo 'int bar(int x) { return x; } extern "C" int _a(int) __attribute__((weak, alias("_Z3bari")));' |
		c++ -shared -x c++ - -o library
	sample_file "$PWD/library" "" "$(offset_of library _Z3bari)"
	for name in bar _Z3bari; do
		report annotate "$name"
		assert_contains "$output" "<bar(int)>"
	done
}
