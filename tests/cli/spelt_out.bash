# A library and a kernel whose every byte is known, for recordings that are written by hand.

# shellcheck disable=SC2034 # The tests use these addresses.

# Each function has 128 instructions of two bytes, and a source line for every eight of them.
MAIN=0x400000 AA=0x400100 BB=0x400200
# Two variables of 256 bytes, and memory without a file.
TABLE=0x600000 COUNTERS=0x600100 HEAP=0x800000
ENTRY=0xffffffff81000100 WORK=0xffffffff81000200

# build_library FILE BUILD-ID FUNCTION...
build_library() {
	local name line=0
	{
		echo '.file 1 "lib.c"'
		for name in "${@:3}"; do
			printf '.globl %s\n.type %s, @function\n%s:\n' "$name"{,,}
			for _ in {1..16}; do
				printf '.loc 1 %d\n.rept 8\nxor %%eax, %%eax\n.endr\n' $((++line))
			done
			printf '.size %s, 256\n' "$name"
		done
		printf '.data\n.balign 4096\n'
		for name in table counters; do
			printf '.globl %s\n.type %s, @object\n%s: .skip 256\n.size %s, 256\n' "$name"{,,,}
		done
	} >"$1.s"
	gcc -g -shared -nostdlib -Wl,--build-id=0x"$2" -o "$1" "$1.s"
}

setup_file() {
	isolate
	[[ $(uname -m) == x86_64 ]] || skip "the library is x86-64 code"
	build_library lib.so "$(made_up_id lib.so)" main aa bb
	build_library twin.so "$(made_up_id twin.so)" twin_of_main
	printf 'ffffffff81000%s\n' '000 T _text' '100 T entry' '200 T work' '300 T _etext' >kallsyms
}

made_up_id() {
	sha1sum <<<"$1" | cut -c-40
}

# map_section FILE SECTION ADDRESS [MMAP-ARGUMENTS...]
map_section() {
	local offset
	offset=$(objdump -h "$BATS_FILE_TMPDIR/$1" | awk -v name="$2" '$2 == name { print $6 }')
	echo "mmap2 start=$3 offset=0x$offset name=$BATS_FILE_TMPDIR/$1" \
		"build_id=$(made_up_id "$1") ${*:4}"
}

# spell_out HEAD <SAMPLES: HEAD has the layout and the events. Also sets KALLSYMS.
spell_out() {
	KALLSYMS=--kallsyms=$BATS_FILE_TMPDIR/kallsyms
	{
		echo "$1"
		echo "mmap pid=-1 mode=kernel name=[kernel.kallsyms]_text start=0xffffffff81000000" \
			"offset=0xffffffff81000000"
		echo "comm name=p"
		map_section lib.so .text "$MAIN"
		map_section lib.so .data "$TABLE" prot=3
		echo "mmap2 start=$HEAP size=0x100000 name=//anon prot=3 map_flags=2"
		cat
	} | mkrecording
}

# corpus_like_perf FILE ARGUMENTS...: without names, which neither tool can have on this machine.
corpus_like_perf() {
	require_corpus
	mkdir -p empty
	assert_same_as_perf -i "$CORPUS/$1" --symfs empty "${@:2}"
}
