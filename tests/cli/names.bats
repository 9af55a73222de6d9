#!/usr/bin/env bats
# From an offset in an ELF file to its symbol.

load helpers
load names

require_x86_64() {
	[[ $(uname -m) == x86_64 ]] || skip "the test is for x86-64"
}

@test "each linker's layout resolves, position-independent or not" {
	for linker in bfd gold lld mold; do
		command -v "ld.$linker" >/dev/null || continue
		for kind in -pie -no-pie; do
			build_named "-fuse-ld=$linker" "$kind"
			sample_file "$PWD/program" "" "$(offset_of program hot)" \
				"$(offset_of program main)+1"
			assert_names "hot main"
			assert_no_notes
		done
	done
}

@test "nested symbols, gaps, labels, aliases and a name that spells a C++ type" {
	cc -shared -nostdlib "$WORKLOADS/odd_symbols.s" -o library
	start=$(offset_of library outer)
	objcopy --strip-symbol only_dynamic library
	# shellcheck disable=SC2046 # One argument an offset.
	sample_file "$PWD/library" "" $(seq $((start + 15)) 16 $((start + 160)))
	report -s symoff
	assert_equal "$(names | sed 's/^0x.*/-/' | paste -sd ' ')" "outer+0xf inner+0xf outer+0x2f - \
label+0xf only_dynamic+0xf alias+0xf f+0xf last_label+0xf -"
}

# assert_plt_names FILE OBJDUMP: each stub that the disassembler names has that name.
assert_plt_names() {
	local expected addresses
	"$2" -d "$1" | sed -nE 's/^0*([0-9a-f]+) <([a-z_A-Z]+)[@$]plt(got)?>:$/0x\1 \2@plt/p' >stubs
	expected=$(cut -d ' ' -f 2 stubs | paste -sd ' ')
	assert_contains "$expected" clock@plt
	mapfile -t addresses < <(cut -d ' ' -f 1 stubs)
	# shellcheck disable=SC2046 # One argument an offset.
	sample_file "$PWD/$1" "" $(file_offsets "$1" "${addresses[@]}")
	assert_names "$expected"
}

@test "PLT stubs are named as objdump names them" {
	require_x86_64
	for flags in "-pie" "-no-pie -Wl,-z,now" "-fcf-protection -Wl,-z,ibtplt" "-fuse-ld=gold"; do
		[[ $flags != *gold ]] || require_command ld.gold
		# shellcheck disable=SC2086 # Several flags.
		build_named $flags
		assert_plt_names program objdump
	done
}

@test "a .plt.got stub is named in a program that is not position-independent" {
	require_x86_64
	echo 'void *address(void) { return free; } int f(void *p) { free(p); return 0; }' >both.c
	build_named -fPIC -no-pie -include stdlib.h both.c
	assert_plt_names program objdump
	assert_contains "$output" free@plt
}

@test "an AArch64 program has its PLT names and no mapping symbols" {
	require_command aarch64-linux-gnu-gcc
	CC=aarch64-linux-gnu-gcc build_named
	assert_plt_names program aarch64-linux-gnu-objdump
	sample_hot
	assert_names hot
}

# objdump takes lld's stubs for 16 bytes each, so the truth is where each call goes.
@test "AArch64 stubs that branch protection has made longer" {
	require_command clang ld.lld llvm-objdump
	echo 'void a(void), b(void), c(void); int main(void) { a(); b(); c(); return 0; }' >calls.c
	clang --target=aarch64-linux -mbranch-protection=standard -fPIC -c calls.c
	for flag in -zforce-bti -zpac-plt; do
		ld.lld -shared "$flag" calls.o -o library 2>/dev/null
		mapfile -t stubs < <(llvm-objdump -d library | sed -nE 's/.*\sbl\s+(0x[0-9a-f]+).*/\1/p')
		assert_equal $((stubs[1] - stubs[0])) 24
		# shellcheck disable=SC2046 # One argument an offset.
		sample_file "$PWD/library" "" $(file_offsets library $((stubs[0] + 16)) "${stubs[@]:1}")
		assert_names "a@plt b@plt c@plt"
	done
}

@test "32-bit, big-endian and Thumb code" {
	require_command clang ld.lld llvm-nm
	echo 'int first(int x) { return x * 3; } int second(int x) { return x / 7; }' >two.c
	for target in i386-linux powerpc-linux thumbv7-linux-gnueabi riscv64-linux; do
		clang "--target=$target" -mno-relax -w -fPIC -c two.c
		ld.lld -shared two.o -o library
		start=$(($(offset_of library second) & ~1))
		sample_file "$PWD/library" "" $((start - 8)) "$start"
		assert_names "first second"
	done
}

@test "C++ names keep their parameters, unless --no-demangle" {
	echo 'namespace ns { template <class T> void foo(T) {} template void foo(int); }' >a.cc
	c++ -shared a.cc -o library
	sample_file "$PWD/library" "" "$(offset_of library _ZN2ns3fooIiEEvT_)"
	assert_names "void ns::foo<int>(int)"
	assert_names _ZN2ns3fooIiEEvT_ --no-demangle
}

@test "every function of the C and C++ libraries has the name that perf gives it" {
	for name in libc.so.6 libstdc++.so.6; do
		library=$(realpath "$(cc "-print-file-name=$name")")
		# shellcheck disable=SC2046 # One argument an address.
		sample_file "$library" "" $(file_offsets "$library" $(nm -D "$library" |
			awk '$2 ~ /[TWi]/ { print "0x" $1 }' | sort -u))
		assert_same_as_perf -s sym
	done
}

@test "a stripped Go program has the names of its runtime's table" {
	require_command go
	export GOCACHE=$BUILD/go-cache # the runtime takes seconds to compile
	printf 'package main\n//go:noinline\nfunc hot() { println() }\nfunc main() { hot() }\n' >a.go
	for flags in "-buildmode=exe" "-buildmode=pie -ldflags=-linkmode=external"; do
		# shellcheck disable=SC2086 # Several flags.
		go build $flags -o program a.go
		sample_file "$PWD/stripped" "" "$(offset_of program main.hot)" \
			"$(offset_of program runtime.mallocgc)+9"
		strip program -o stripped
		touch perf.data
		assert_names "main.hot runtime.mallocgc"
	done
}

@test "--group-unnamed gathers stripped code by function or by DSO" {
	build_named
	hot=$(offset_of program hot)
	exported=$(offset_of program exported)
	strip program
	sample_file "$PWD/program" "" "$hot" "$hot+9" "$exported"
	assert_names "- - exported"
	assert_contains "$stderr" "--group-unnamed"
	assert_names "program+$(printf %#x "$hot") exported" --group-unnamed=function
	assert_contains "$stderr" "stripped"
	refute_contains "$stderr" "--group-unnamed"
	assert_names "[program] exported" --group-unnamed=dso
	report_exits 2 --group-unnamed=line
}

@test "damaged ELF files cost only their names" {
	build_named
	sample_hot
	mv program whole
	size=$(stat -c %s whole)
	RANDOM=1
	for round in {1..16}; do
		cp whole program
		for _ in 1 2 3 4; do
			# The section headers are at the end, and the dynamic tables at the start.
			at=$((round % 2 ? size - 1 - RANDOM % 2400 : RANDOM % 2400))
			printf '\377' | dd of=program bs=1 seek=$at conv=notrunc status=none
		done
		report -s sym --group-unnamed=function
		assert_contains "$(rows)" "100.00%"
	done
	head -c 5000 whole >program
	assert_names -
}

@test "a symbol that has become zeros lends its code to no other, and a note says why" {
	local index
	printf '%s\n' .text "label: .fill 16" ".type hot,%function" "hot: .fill 16" ".size hot,16" |
		cc -x assembler -shared -nostdlib -Wl,--build-id -o program -
	sample_hot
	index=$(readelf -sW program | awk '$8 == "hot" { print $1 + 0 }')
	overwrite program .symtab "24 * $index" "$(printf '\\0%.0s' {1..24})"
	assert_unnamed "symbol table is damaged"
}

@test "debug information that cannot be inflated gets a note" {
	build_named -gz
	sample_hot
	overwrite program .debug_info 24 '\0\0\0\0'
	report -s srcline
	assert_contains "$stderr" "cannot all be read"
}

@test "--no-demangle also holds for what disassembly names behind the GOT" {
	[[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
	echo 'void _Z5otheri(int); void hot(void) { _Z5otheri(1); }' |
		cc -shared -fPIC -fno-plt -Wl,--build-id -xc - -o program
	sample_hot
	report annotate hot
	assert_contains "$output" "<other(int)>"
	report annotate hot --no-demangle
	assert_contains "$output" "<_Z5otheri>"
}
