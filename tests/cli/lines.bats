#!/usr/bin/env bats
# Lines and inlined calls, address by address, against llvm-addr2line.

load helpers
load names

setup() {
	export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
	isolate
	require_command llvm-addr2line
}

# build COMPILER FLAGS...: makes ./program from two units of C.
build() {
	require_command "$1"
	"$@" -O2 -g "$WORKLOADS/inlined.c" "$WORKLOADS/inlined_other.c" -o program
}

# Up to about 4,000 addresses, spread over the file's .text.
list_addresses() {
	local start size offset
	read -r start size < <(readelf -SW "$1" | sed 's/^.*\] //' |
		awk '$1 == ".text" { print "0x" $3, "0x" $5 }')
	offset=$(seq $((start)) $((size / 4000 + 1)) $((start + size - 1)))
	# shellcheck disable=SC2086 # One argument a number.
	printf '0x%x\n' $offset >addresses
}

# llvm 14 repeats a relative build folder, and names a file even where it has no line.
normalised() {
	sed -E 's#\t(\./[^\t]+)/\1/#\t\1/#g; s/\t[^\t]*:0$/\t:0/'
}

# Writes ./truth, in the form that source_lines prints.
learn_truth() {
	list_addresses "$1"
	llvm-addr2line -afi -e "$1" <addresses | awk '
		function flush(   i) {
			field[count - 2] = "-"
			for (i = 0; i < count; i++) address = address "\t" field[i]
			print address
		}
		/^0x/ { if (NR > 1) flush(); count = 0; address = $0; next }
		{ sub(/ \(discriminator.*/, ""); field[count++] = $0 }
		END { flush() }' | normalised >truth
	(($(awk -F '\t' 'NF > 3' truth | wc -l) > 50)) || fail "hardly anything is inlined in $1"
}

# ours FILE OPTIONS...
ours() {
	"$TOOLS/source_lines" -m "${@:2}" "$(realpath "$1")" <addresses >answers
	normalised <answers
}

assert_true_lines() {
	ours "$@" >actual
	diff truth actual >difference || fail "$(head -8 difference)"
}

assert_like_llvm() {
	learn_truth "$1"
	assert_true_lines "$1"
}

@test "gcc, in DWARF 2 to 5 and in its 64-bit format" {
	for flag in -gdwarf-2 -gdwarf-4 -gdwarf-5 -gdwarf64; do
		build gcc "$flag"
		assert_like_llvm program
	done
}

@test "clang, which writes no .debug_aranges" {
	for flag in -gdwarf-4 -gdwarf-5; do
		build clang "$flag"
		assert_like_llvm program
	done
}

@test "a program of which .debug_aranges lists only a part" {
	require_command clang
	clang -O2 -g -c "$WORKLOADS/inlined_other.c"
	gcc -O2 -g "$WORKLOADS/inlined.c" inlined_other.o -o program
	assert_like_llvm program
}

@test "link-time optimisation, whose names are in other units" {
	build gcc -flto
	assert_like_llvm program
}

@test "AArch64, in either byte order" {
	for order in -mlittle-endian -mbig-endian; do
		build aarch64-linux-gnu-gcc "$order" -shared -nostdlib -fPIC
		assert_like_llvm program
	done
}

@test "C++ with lambdas and local classes, whose inlined names are demangled" {
	for compiler in g++ clang++; do
		require_command "$compiler"
		"$compiler" -O2 -g "$WORKLOADS/inlined_templates.cc" -o program
		assert_like_llvm program
		assert_contains "$("$TOOLS/source_lines" "$PWD/program" <addresses)" \
			$'\tint shapes::twice<int>(int)\t'
	done
}

@test "Rust, also with its units in a package" {
	rustc --version >/dev/null 2>&1 || skip "rustc is not installed"
	rustc -O -g "$WORKLOADS/inlined_iterators.rs" -o program
	assert_like_llvm program
	rustc -O -g -C split-debuginfo=packed "$WORKLOADS/inlined_iterators.rs" -o program ||
		skip "this rustc cannot split its debug information"
	assert_like_llvm program
}

@test "the C library, through its separate and compressed debug file" {
	local libc id
	libc=$(realpath "$(gcc -print-file-name=libc.so.6)")
	id=$(readelf -n "$libc" | awk '/Build ID/ { print $3 }')
	[[ -f /usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug ]] || skip "libc has no debug file"
	learn_truth "$libc"
	assert_true_lines "$libc" -j 1
	assert_true_lines "$libc" -j 7
}

@test "sections compressed with zlib, zlib-gnu and zstd" {
	build gcc
	learn_truth program
	for format in zlib zlib-gnu zstd; do
		objcopy "--compress-debug-sections=$format" program "$format" ||
			skip "objcopy lacks $format"
		(($(stat -c %s "$format") < $(stat -c %s program)))
		assert_true_lines "$format"
	done
}

@test "dwz, with names in a supplementary file" {
	require_command dwz
	build gcc
	learn_truth program
	cp program twin
	dwz -m "$PWD/common.debug" program twin
	assert_true_lines program
}

# The truth is the same code without the split: llvm 14 misplaces some ranges of split units.
@test "split DWARF 4 and 5 of gcc and clang, loose and packaged" {
	require_command llvm-dwp
	for compiler in gcc clang; do
		for version in -gdwarf-4 -gdwarf-5; do
			build "$compiler" "$version"
			learn_truth program
			build "$compiler" "$version" -gsplit-dwarf
			assert_true_lines program
			llvm-dwp ./*.dwo -o program.dwp
			rm ./*.dwo
			assert_true_lines program
			rm program.dwp
		done
	done
}

@test "a .dwo file of another build, or a FIFO, is reported and leaves the lines" {
	build gcc -gsplit-dwarf
	list_addresses program
	ours program -I >only-lines
	mv program first
	build gcc -gsplit-dwarf -Dscramble=renamed
	rm program-inlined.dwo
	mkfifo program-inlined.dwo
	ours first >actual 2>complaint
	assert_equal "$(<actual)" "$(<only-lines)"
	assert_contains "$(<complaint)" "first lacks program-inlined"
}

@test "code that the linker discarded does not lend its lines to what stayed" {
	build gcc -ffunction-sections -Wl,--gc-sections
	list_addresses program
	local first last
	first=$(grep -n '^unsigned never_called.*)$' "$WORKLOADS/inlined_other.c" | cut -d: -f1)
	last=$((first + 6))
	ours program | awk -F '\t' '$NF ~ /inlined_other.c/ { sub(/.*:/, "", $NF); print $NF }' |
		sort -nu >seen
	[[ -s seen ]]
	assert_equal "$(awk -v last="$last" '$1 <= last' seen)" ""
	# The start-up code has no debug information, and lies where the discarded function claims to.
	nm program | awk '$3 == "_start" { print $1 }' >addresses
	assert_equal "$(ours program | cut -f 2-)" $'-\t:0'
}

@test "less detail gives part of the same answer" {
	build gcc
	learn_truth program
	ours program -I | cut -f 1,3 | cmp - <(cut -f 1,3 truth)
	ours program -L | cut -f 1,2,4,6,8 | cmp - <(cut -f 1,2,4,6,8 truth)
}

@test "a damaged line table or tree costs only its own unit" {
	build gcc
	learn_truth program
	grep -F inlined_other.c truth >kept
	for section in .debug_line .debug_info; do
		cp program damaged
		overwrite damaged "$section" 12 '\xff\xff\xff\xff\x00\x00\xff\xff'
		ours damaged >actual
		run -1 cmp -s truth actual
		grep -F inlined_other.c actual | cmp - kept
	done
}

@test "zeros in a line program cost lines, and give no wrong one" {
	local at
	build gcc
	learn_truth program
	cut -f1,3 truth | sort -u >true_lines
	for at in 200 250 301; do
		cp program damaged
		overwrite damaged .debug_line "$at" "$(printf '\\0%.0s' {1..20})"
		ours damaged >actual
		run -1 cmp -s truth actual
		assert_equal "$(cut -f1,3 actual | grep ':[1-9][0-9]*$' | sort -u | comm -23 - true_lines)" ""
	done
}

@test "bytes changed anywhere in the DWARF do no harm" {
	build gcc
	list_addresses program
	RANDOM=1
	for _ in {1..6}; do
		for section in info abbrev line rnglists aranges; do
			cp program damaged
			overwrite damaged ".debug_$section" $((RANDOM % 96)) \
				"$(printf '\\x%02x' $((RANDOM % 256)) $((RANDOM % 256)))"
			ours damaged >actual
			assert_equal "$(wc -l <actual)" "$(wc -l <addresses)"
		done
	done
}
