# For the tests of lines and annotation: workloads/inlined.c, with samples at chosen lines.

# build_inlined COMPILER FLAGS...: from a copy of the sources in ./src.
build_inlined() {
	require_command "$1" llvm-addr2line llvm-objdump
	mkdir -p src
	cp "$WORKLOADS"/inlined{.c,.h,_other.c} src
	"$@" -O2 -g -Wl,--build-id "$PWD"/src/inlined{,_other}.c -o program
}

# line_of COMMENT: the place of the line that has it, such as inlined.h:5.
line_of() {
	(cd "$WORKLOADS" && grep -nF "/* $1 */" inlined.[ch] | cut -d: -f1,2)
}

# addresses_in FUNCTION: of its instructions, also if it is a clone.
addresses_in() {
	llvm-objdump -dz --no-show-raw-insn program | awk -v name="$1" '
		/^[0-9a-f]+ </ { inside = $2 ~ "^<" name "[.>]" }
		inside && /^ *[0-9a-f]+:/ { sub(/:/, "", $1); print "0x" $1 }'
}

# address_at FUNCTION COMMENT: an instruction whose innermost line has the comment.
address_at() {
	addresses_in "$1" | llvm-addr2line -ase program | paste - - |
		awk -v place="$(line_of "$2")" '$2 == place && !found++ { print $1 }'
}

# sample_program [EVENT...] <SCRIPT: in the script, `@` stands for where the file is mapped.
sample_program() {
	mkrecording <<-END
		$(printf 'event %s\n' "${@:-name=cycles}")
		comm name=program
		mmap2 start=0x400000 size=0x100000 name=$PWD/program build_id=$(build_id_of program)
		$(sed 's/@/0x400000+/g')
	END
}

# In churn(): one sample of period 6 in scramble(), two of period 1 in mix(). In main(): one of 2.
sample_churn() {
	HOT=$(address_at churn hot)
	WARM=$(address_at churn 'calls scramble')
	sample_program <<-END
		sample ip=@$(file_offsets program "$HOT") period=6
		sample ip=@$(file_offsets program "$WARM") times=2
		sample ip=@$(offset_of program main) period=2
	END
}
