#!/usr/bin/env bats
# Instruction boundaries and targets of whole libraries, against objdump.

load helpers

# assert_like_objdump ARCHITECTURE TOOL-PREFIX FILE: leaves ./ours, with a line an instruction.
assert_like_objdump() {
	local start
	start=$(readelf -SW "$3" | sed 's/^.*\] //' | awk '$1 == ".text" { print $3 }')
	"$2objcopy" -O binary -j .text "$3" code
	"$TOOLS/disassemble" "$1" "$start" <code >ours
	"$2objdump" -dz -j .text --no-show-raw-insn "$3" |
		sed -nE 's/^ *([0-9a-f]+):\t/\1\t/p' | tr '\t' ' ' >theirs
	(($(wc -l <theirs) > 10000))

	paste ours theirs | awk -F '\t' '
		{ target = match($4, /[0-9a-f]+ </) ? substr($4, RSTART, RLENGTH - 2) : "" }
		$1 " " != substr($4, 1, length($1) + 1) { print "boundary: " $0; exit }
		$3 != target && $2 !~ /^(\.byte|adrp)/ { print "target: " $0; exit }' >faults
	assert_equal "$(<faults)" ""
}

x86_library() {
	[[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
	library=$(gcc -print-file-name="$1")
}

@test "x86-64: the C library" {
	x86_library libc.so.6
	assert_like_objdump x86-64 "" "$library"
}

@test "x86-64: AVX-512 that Capstone does not know, in Intel syntax" {
	x86_library libmvec.so.1
	assert_like_objdump intel "" "$library"
}

@test "AArch64: the maths library" {
	require_command aarch64-linux-gnu-gcc
	assert_like_objdump aarch64 aarch64-linux-gnu- \
		"$(aarch64-linux-gnu-gcc -print-file-name=libm.so.6)"
}

@test "an unknown instruction is one run of bytes, and a cut one does not overrun" {
	# tdpbssd (AMX), a mov with a REX2 prefix (APX), ret, and the start of a call.
	printf '\xc4\xe2\x63\x5e\xca\xd5\x48\x8b\x44\x24\x08\xc3\xe8' >code
	run -0 "$TOOLS/disassemble" x86-64 0 <code
	assert_equal "$(cut -f 1,2 <<<"$output")" "$(printf '%s\t%s\n' \
		0 '.byte 0xc4, 0xe2, 0x63, 0x5e, 0xca' \
		5 '.byte 0xd5, 0x48, 0x8b, 0x44, 0x24, 0x08' \
		b 'retq ' \
		c '.byte 0xe8')"
}

@test "an AVX-512 index register is never shown as a vector, except in a gather" {
	printf '\x62\xe1\xf5\x20\xef\x4c\x17\xfe\xc4\xe2\x6d\x90\x04\x8f' >code
	run -0 "$TOOLS/disassemble" x86-64 0 <code
	refute_contains "${lines[0]}" %xmm2
	assert_contains "${lines[1]}" "vpgatherdd %ymm2, (%rdi, %ymm1, 4), %ymm0"
}

@test "a newer instruction is never shown as the older one whose opcode it has" {
	# rdpid, incssp, umonitor, tpause, ptwrite and cldemote; then the plain lfence and rdseed.
	printf '\xf3\x0f\xc7\xf8\xf3\x48\x0f\xae\xe8\xf3\x0f\xae\xf0\x66\x0f\xae\xf0\xf3\x0f\xae\x20\x0f\x1c\x00' >code
	printf '\x0f\xae\xe8\x66\x0f\xc7\xf8' >>code
	run -0 "$TOOLS/disassemble" intel 0 <code
	assert_equal "${#lines[@]}" 8
	assert_equal "$(grep -Eo 'rdseed|.fence|xsave|nop' <<<"$output" | xargs)" "lfence rdseed"
}
