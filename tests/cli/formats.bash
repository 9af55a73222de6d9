# What the tests of formats and of diff share.

# library FILE NAME...: the Nth function, from 0, is at 0x1000 + N * 0x100 in the file.
library() {
	local file=$1 name
	shift
	for name; do
		printf '.text\n.balign 0x100\n.type "%s", %%function\n"%s":\n.skip 0x80\n.size "%s", 0x80\n' \
			"$name" "$name" "$name"
	done | cc -x assembler -shared -nostdlib -Wl,-z,separate-code,-z,max-page-size=0x1000 -o "$file" -
}

# The script's lines for a process that has the library's Nth function at 0x10000 + N * 0x100.
process() {
	echo "comm pid=$1 name=$2"
	echo "mmap2 pid=$1 start=0x10000 size=0x10000 offset=0x1000 name=$PWD/$3"
}
