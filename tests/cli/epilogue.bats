# A sample at one chosen instruction, which a timer hits too rarely to test.
load helpers

@test "no caller is lost after a realigned frame has popped its frame pointer" {
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 machine"
	cc -x assembler -shared -nostdlib -Wl,-Ttext=0x1000,-z,max-page-size=4096 -o lib.so - <<-'EOF'
		.macro function name
		.balign 16
		.type \name,@function
		.size \name,16
		\name: .cfi_startproc
		.endm
		function realigned
		.cfi_escape 0x10,6,2,0x76,0 # gcc's rule: rbp is saved where rbp points
		ret
		.cfi_endproc
		.irp name,inner,middle,outer
		function \name
		.cfi_def_cfa rbp,16
		.cfi_offset rbp,-16
		call *%rax
		ret
		.cfi_endproc
		.endr
	EOF
	mkrecording <<-EOF
		event name=e fields=+chain,regs,stack regs_mask=0xff0fff
		mmap2 start=0x1000 offset=0x1000 name=/lib.so
		sample ip=0x1000 regs=6:0x7008,7:0x7000,8:0x1000 stack=0x1012,0x7018,0x1022,0x7028,0x1032,0,0
	EOF
	report --symfs . -q --no-children -s comm -g folded,0,caller,count
	assert_contains "$output" "1 outer;middle;inner;realigned"
}
