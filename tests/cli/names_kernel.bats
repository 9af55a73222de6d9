#!/usr/bin/env bats
# Names in the kernel, its modules and the vdso.

load helpers
load names

ID=00112233445566778899aabbccddeeff00112233
CACHED=".debug/[kernel.kallsyms]/$ID/kallsyms"

list() {
	printf '%b\n' "ffffffff81000000 T _text" "ffffffff81000100 T first_alias" \
		"ffffffff81000100 t last_alias" "ffffffff81000180 r constant" \
		"ffffffff81000190 t .Llabel" "ffffffff81000200 W _ZN2ns3barEi" \
		"ffffffffc0000100 t second\t[foo_bar]" "ffffffffc0000000 t first\t[foo_bar]" \
		"ffffffffc0004000 t other\t[foo]"
}

cache() {
	install -D /dev/stdin "$CACHED"
}

# sample_kernel TEXT MMAP-FIELDS OFFSET...: a kernel that ran at TEXT. $MORE is added to the script.
sample_kernel() {
	local text=$1 fields=$2
	shift 2
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel start=$text size=0x2000000 offset=$text name=[kernel.kallsyms]_text $fields
		${MORE:-}
		$(samples kernel "${@/#/$text+}")
	END
}

@test "--kallsyms is relocated; the last alias wins, and labels and constants end nothing" {
	list >symbols
	sample_kernel 0xffffffff9a000000 "" 0x1a0 0x200 0x2000
	assert_names "last_alias _ZN2ns3barEi -" --kallsyms symbols
	assert_names "last_alias ns::bar(int) -" --kallsyms symbols --demangle-kernel
	report_exits 2 --kallsyms nowhere
}

@test "another kernel gets the names of its cached list, never those of the running one" {
	sample_kernel 0xffffffff81000000 "build_id=$ID" 0x100
	assert_unnamed "another kernel"
	list | cache
	assert_names last_alias
	MORE="header osrelease=2.6.0" sample_kernel 0xffffffff81000000 "" 0x100
	assert_unnamed "another kernel"
	sample_kernel 0xffffffff81000000 "" 0x100
	assert_unnamed "does not say which kernel"
}

@test "a kernel that perf inject --mmap2-buildids mapped is placed by its start" {
	list | cache
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel start=0xffffffff9a000000 name=[kernel.kallsyms] build_id=$ID
		sample mode=kernel ip=0xffffffff9a000100
	END
	assert_names last_alias
}

@test "the list that perf record --kcore saved is used" {
	mkrecording <<-END
		layout directory
		event name=cycles
		mmap2 mode=kernel start=0xffffffff81000000 name=[kernel.kallsyms]_text
		sample mode=kernel ip=0xffffffff81000100
	END
	list | install -D /dev/stdin perf.data/kcore_dir/kallsyms
	assert_names last_alias
}

@test "a long list gives the same names in parts as when it is read whole" {
	awk 'BEGIN { print "ffffffff81000000 T _text"
		for (i = 1; i < 3000; i++)
			printf "ffffffff81%06x %s s%d\n", int(i / 3) * 32, i % 7 ? "t" : "r", i }' | cache
	# shellcheck disable=SC2046 # One argument an offset.
	sample_kernel 0xffffffff8c000000 "build_id=$ID" $(seq 31 32 31999)
	report -s symoff --kallsyms "$CACHED"
	whole=$output
	report -s symoff
	assert_equal "$output" "$whole"
	assert_equal "$(names | sed -n '2p;1000p' | paste -sd ' ')" "s5+0x1f s2999+0x1f"
}

@test "hidden addresses keep the totals, and the note blames the right moment" {
	list | sed 's/^[0-9a-f]*/0000000000000000/' | cache
	sample_kernel 0xffffffff81000000 "build_id=$ID" 0x100
	assert_unnamed "only zeros"
	list | cache
	mkrecording <<-END
		event name=cycles
		mmap2 mode=kernel size=0 name=[kernel.kallsyms]_text build_id=$ID
		sample mode=kernel ip=0xffffffff81000100
	END
	assert_unnamed "hidden while recording"
}

@test "the running kernel is known by its release and address where no build id was recorded" {
	read -r text _ < <(grep -m 1 ' _text$' /proc/kallsyms)
	((16#$text)) || skip "kernel addresses are hidden"
	read -r function _ < <(grep -m 1 ' T schedule$' /proc/kallsyms)
	MORE="header osrelease=$(uname -r)" sample_kernel "0x$text" "" "0x$function-0x$text"
	assert_names schedule
	assert_unnamed "--symfs has no copy" --symfs .
	MORE="header osrelease=$(uname -r)" sample_kernel "0x$text+0x200000" "" 0x100
	assert_names -
	MORE="header osrelease=2.6.32" sample_kernel "0x$text" "" 0x100
	assert_names -
}

@test "a vmlinux is relocated, and has to be the recorded build" {
	printf '%s\n' .globl\ _text _text: .fill\ 256 work: .fill\ 256 >kernel.s
	cc -nostdlib -static -Wl,-e,_text,-Ttext=0xffffffff81000000,--build-id=0x$ID kernel.s -o image
	MORE="header osrelease=9.9" sample_kernel 0xffffffff9a000000 "build_id=$ID" 0x100
	assert_names work -k image
	install -D image root/boot/vmlinux-9.9
	assert_names work --symfs root
	assert_names - --symfs root --ignore-vmlinux
	sample_kernel 0xffffffff9a000000 "build_id=${ID/00/ff}" 0x100
	assert_unnamed "another kernel" -k image
	report_exits 2 -k kernel.s
}

# sample_module START PATH MMAP-FIELDS OFFSET...
sample_module() {
	local start=$1 path=$2 fields=$3
	shift 3
	MORE="mmap2 mode=kernel start=$start size=0x4000 name=$path $fields
		$(samples kernel "${@/#/$start+}")" sample_kernel 0xffffffff81000000 "build_id=$ID"
}

@test "a module has the names that the list gives it, unless it was loaded elsewhere then" {
	list | cache
	sample_module 0xffffffffc0000000 /lib/modules/foo-bar.ko.zst "" 0x10 0x110
	assert_names "first second"
	sample_module 0xffffffffbffff000 /lib/modules/foo-bar.ko.zst "" 0x1010
	assert_names -
	list >symbols
	assert_names - --kallsyms symbols
}

@test "a module's file is read plain or compressed, with all its sections of code" {
	require_command xz zstd gzip
	printf '%s\n' .text 'one: .fill 24' '.section .init.text, "ax"' 'init: .fill 64' \
		'.section .text.unlikely, "ax"' .balign\ 16 'cold: .fill 16' | cc -c -x assembler - -o m.o
	ld -r --build-id m.o -o m.ko
	xz -k m.ko && gzip -k m.ko && zstd -q m.ko
	for file in m.ko m.ko.xz m.ko.gz m.ko.zst; do
		sample_module 0xffffffffc0000000 "$PWD/$file" "build_id=$(build_id_of m.ko)" 23 32
		assert_names "one cold"
	done
}

@test "a BPF program is its own symbol" {
	MORE="ksymbol start=0xffffffffc0000000 size=64 name=bpf_prog_1_filter
		sample mode=kernel ip=0xffffffffc0000020" sample_kernel 0xffffffff81000000 ""
	assert_names bpf_prog_1_filter
}

@test "this machine's vdso names only samples of the same kernel" {
	mapfile -t offsets < <(seq 0 16 8191)
	HEADER="osrelease=$(uname -r)" sample_file "[vdso]" "" "${offsets[@]}"
	report -s sym
	assert_contains "$output" clock_gettime
	HEADER="osrelease=2.6.32" sample_file "[vdso]" "" "${offsets[@]}"
	report -s sym
	assert_equal "$(names | sort -u)" -
	BASE=0xf7f00000 HEADER="osrelease=$(uname -r)" sample_file "[vdso]" "" "${offsets[@]}"
	report -s sym
	assert_equal "$(names | sort -u)" -
}

@test "a fresh recording has perf's kernel names, from the cache or from the kernel" {
	record -e cpu-clock:k true || skip "the kernel cannot be recorded here"
	record -e cpu-clock -F 10000 dd if=/dev/urandom of=/dev/null bs=64 count=50000 status=none
	assert_same_as_perf -s sym -d '[kernel.kallsyms]'
	rm -r .debug
	assert_same_as_perf -s sym -d '[kernel.kallsyms]'
}

@test "a list that is damaged, or cannot be placed, gives no names" {
	sample_kernel 0xffffffff9a000000 "build_id=$ID" 0x100
	list | sed '1s/^/\xef\xbb\xbf/; s/$/ /' >symbols
	assert_names last_alias --kallsyms symbols
	list | sed 's/T _text/A _text/' >symbols
	assert_names last_alias --kallsyms symbols
	list | grep -v _text >symbols
	assert_unnamed "kallsyms is incomplete" --kallsyms symbols
	list | iconv -t UTF-16 >symbols
	assert_unnamed "not plain text" --kallsyms symbols
	list | head -c 55 | cache
	assert_unnamed "kallsyms is incomplete"
	{ list | head -2 && head -c 8192 /dev/zero && list | tail -4; } | cache
	assert_unnamed "kallsyms is incomplete"
}

@test "--kallsyms may have any line ends" {
	sample_kernel 0xffffffff9a000000 "" 0x1a0 0x200
	for end in '\r' '\r\n'; do
		list | awk -v ORS="$end" 1 >symbols
		assert_names "last_alias _ZN2ns3barEi" --kallsyms symbols
	done
}
