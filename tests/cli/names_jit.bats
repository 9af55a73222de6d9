#!/usr/bin/env bats
# Names of code in anonymous memory.

load helpers
load names

# Above any real pid, and the map is sought under --symfs first, so few tests touch /tmp.
PID=5000000

# little_endian BYTES VALUE...
little_endian() {
	local size=$1 value i
	shift
	for value; do
		for ((i = 0; i < size; i++)); do
			printf '\\x%02x' $((value >> 8 * i & 255))
		done
	done
}

dump_header() {
	printf %b "$(little_endian 4 0x4a695444 1 40 62 0 "$PID")$(little_endian 8 0 0)"
}

# dump_load TIME ADDRESS SIZE INDEX NAME
dump_load() {
	printf %b "$(little_endian 4 0 $((57 + ${#5} + $3)))$(little_endian 8 "$1" 0 "$2" "$2" "$3" "$4")"
	printf '%s\0%*s' "$5" "$3" ""
}

# dump_move TIME FROM TO SIZE INDEX
dump_move() {
	printf %b "$(little_endian 4 1 64)$(little_endian 8 "$1" 0 "$3" "$2" "$3" "$4" "$5")"
}

# sample_jit EVENT-FIELDS <SCRIPT
sample_jit() {
	mkrecording <<-END
		event name=cycles $1
		default pid=$PID
		mmap2 start=0x10000 size=0x10000 name=//anon
		$(cat)
	END
}

MONOTONIC="flags=+0x2000000 clockid=1"

@test "every line of a JIT map counts, whatever its name or ending" {
	printf '10000 10 f\n0x10010 0x10 with some blanks\r\nnonsense\n10020 10 last' |
		install -D /dev/stdin "root/tmp/perf-$PID.map"
	samples user 0x10000 0x1001f 0x10020 | sample_jit ""
	assert_names "f with some blanks last" --symfs root
	assert_no_notes
	samples user 0x10000 | sample_jit ""
	assert_unnamed "perf-$PID.map"
}

@test "where a JIT map reuses an address the later line wins, and a note gives the share" {
	printf '%s\n' "10000 100 old" "10040 20 new" "10200 10 sure" "10200 10 sure" |
		install -D /dev/stdin "root/tmp/perf-$PID.map"
	sample_jit "" <<-END
		sample ip=0x10050 period=75
		sample ip=0x10200 period=25
	END
	assert_names "new sure" --symfs root
	assert_contains "$stderr" "75.0% of the profile"
	printf '%s\n' "10050 10 old" "10000 100 new" "10000 80 new" "10200 10 sure" >"root/tmp/perf-$PID.map"
	assert_names "new sure" --symfs root
	assert_contains "$stderr" "75.0% of the profile"
}

teardown() {
	[[ ! ${MAP:-} ]] || rm -f "$MAP"
}

# sample_process HOST [LAST-RECORD]: one that began a moment ago, and has a map in the real /tmp.
sample_process() {
	mkrecording <<-END
		event name=cycles
		header hostname=$1
		default pid=$PID
		comm name=vm exec time=$(cut -d. -f1 /proc/uptime)*1000000000
		mmap2 start=0x10000 name=//anon
		sample ip=0x10000
		${2:-}
	END
}

write_real_map() {
	PID=$((PID + $$))
	MAP=/tmp/perf-$PID.map
	echo "10000 10 generated" >"$MAP"
}

@test "a JIT map that is older than its process is not believed" {
	write_real_map
	sample_process "$(uname -n)" exit
	assert_names generated
	touch -d '1 day ago' "$MAP"
	assert_unnamed "before its process began"
	assert_names generated --symfs /
}

@test "a JIT map may be written after the recording only by a process that outlived it" {
	write_real_map
	touch -d '1 minute' "$MAP"
	sample_process "$(uname -n)"
	assert_names generated
	sample_process "$(uname -n)" exit
	assert_unnamed "after it ended"
	sample_process "$(uname -n)" $'exit\nomit bit=3'
	assert_unnamed "after it ended"
}

@test "a recording that names no host gets a JIT map only if its program is here too" {
	local own
	write_real_map
	build_named
	for own in "$(build_id_of program):generated" 0102:-; do
		mkrecording <<-END
			layout pipe
			event name=cycles
			omit bit=3
			default pid=$PID
			mmap2 start=0x400000 name=$PWD/program build_id=${own%:*}
			mmap2 start=0x10000 name=//anon
			sample ip=0x10000
		END
		STDIN=<(cat perf.data) assert_names "${own#*:}" -i -
	done
}

@test "a JIT map that was copied here with another host's recording is read" {
	write_real_map
	touch -d '1 minute' "$MAP"
	sample_process elsewhere exit
	assert_names generated
}

@test "no local JIT map or dump names what another host sends through a pipe" {
	write_real_map
	write_dump
	mkrecording <<-END
		layout pipe
		event name=cycles $MONOTONIC
		header hostname=elsewhere
		default pid=$PID
		mmap2 start=0x10000 size=0x10000 name=//anon
		mmap2 start=0x90000 name=$PWD/jit-$PID.dump
		sample time=50 ip=0x10000 period=2
		sample time=150 ip=0x10800 period=1
	END
	assert_names "generated caller"
	STDIN=<(cat perf.data) assert_names "- -"
	assert_contains "$stderr" "did not arrive with it"
	STDIN=<(cat perf.data) assert_names "generated caller" --symfs /
}

@test "the JIT map of a live container is read in its own /tmp, under its inner pid" {
	unshare -rmpf true || skip "namespaces are not permitted"
	mkfifo hold ready
	# /proc is still the outer one, so it tells the pid that a recording would have.
	# shellcheck disable=SC2016 # The inner shell expands these.
	unshare -rmpf sh -c 'mount -t tmpfs none /tmp && echo "10000 10 inside" >/tmp/perf-$$.map &&
		read -r pid _ </proc/self/stat && echo "$pid" && read -r _' <hold >ready 3>&- &
	exec 8>hold
	read -r PID <ready
	printf '%s\n' "header hostname=$(uname -n)" "sample ip=0x10000" | sample_jit ""
	assert_names inside
	echo >&8
	wait $!
}

write_dump() {
	{
		dump_header
		dump_load 100 0x10000 32 1 old
		dump_load 110 0x107f0 64 2 caller
		dump_load 200 0x10000 16 3 new
		dump_move 300 0x10000 0x11000 16 3
		dump_load 400 0x10000 16 4 cut_short | head -c 60
	} >"jit-$PID.dump"
}

@test "a jitdump names each sample and frame by what was there at its time" {
	write_dump
	sample_jit "$MONOTONIC fields=+chain" <<-END
		mmap2 start=0x90000 name=$PWD/jit-$PID.dump
		sample time=99 ip=0x10004 period=1 chain=0x10004
		sample time=150 ip=0x10004 period=20 chain=0x10004,0x10830
		sample time=199 ip=0x10004 period=5 chain=0x10004,0x10830
		sample time=200 ip=0x10004 period=50 chain=0x10004,0x10830
		mmap2 time=250 start=0x10000 size=0x10000 name=//anon
		sample time=500 ip=0x11004 period=24 chain=0x11004
	END
	report -s sym --no-children -g none
	assert_equal "$(rows | head -2)" "74.00% [.] new"$'\n'"25.00% [.] old"
	assert_equal "$(names | tail -1)" -
	report -s sym --children -g none
	assert_contains "$(rows)" "75.00% 0.00% [.] caller"
	assert_contains "$(rows)" "74.00% 74.00% [.] new"
}

@test "code that a jitdump loaded before its process began is another's" {
	write_dump
	sample_jit "$MONOTONIC" <<-END
		comm time=150 name=runtime exec
		mmap2 time=151 start=0x10000 size=0x10000 name=//anon
		mmap2 time=152 start=0x90000 name=$PWD/jit-$PID.dump
		sample time=250 ip=0x10004 period=2
		sample time=250 ip=0x10800 period=1
	END
	assert_names "new -"
}

@test "without -k mono a jitdump's times are not used, and a note says so" {
	write_dump
	sample_jit "" <<-END
		mmap2 start=0x90000 name=$PWD/jit-$PID.dump
		sample ip=0x10004 period=60
		sample ip=0x10800 period=40
	END
	assert_names "new caller"
	assert_contains "$stderr" "60.0% of the profile"
	assert_contains "$stderr" "-k mono"
}

@test "without -k mono a jitdump that a later run has overwritten is not believed" {
	write_dump
	sample_jit "" <<-END
		header hostname=$(uname -n)
		mmap2 start=0x90000 name=$PWD/jit-$PID.dump
		sample ip=0x10800
		exit
	END
	assert_names caller
	touch -d '1 minute' "jit-$PID.dump"
	assert_unnamed "after it ended"
}

SPIN='function spin() { let x = 0; for (let i = 0; i < 3e6; i++) x = (x * 31 + i) | 0; return x }
for (let i = 0; i < 60; i++) spin()'

@test "Node.js needs no perf inject, and has the same names after it" {
	require_command node
	record -k mono -e cpu-clock:u node --perf-prof -e "$SPIN"
	report -s sym
	direct=$(rows | head -1)
	assert_contains "$direct" spin
	perf inject --jit -i perf.data -o injected.data
	report -s sym -i injected.data
	assert_equal "$(names | head -1)" "${direct#*] }"
}

@test "a file that perf inject wrote is known by its inode, whatever generation it states" {
	build_named
	mv program jitted-1-1.so
	sample_file "$PWD/jitted-1-1.so" "$(stat -c 'major=%Hd minor=%Ld inode=%i' jitted-1-1.so) generation=1" \
		"$(offset_of jitted-1-1.so hot)"
	assert_names hot
}

@test "through a live pipe, a jitdump is read once the runtime has written it" {
	require_command node
	require_recording
	STDIN=<(record -m 1 -F 500 -k mono -e cpu-clock:u -o - node --perf-prof -e "$SPIN") report -s sym
	assert_contains "$(names | head -1)" spin
}

@test "a program that ran from a memfd is found by its build id" {
	build_named
	id=$(build_id_of program)
	install -D program "$(id_path .debug "$id")/elf"
	sample_file "/memfd:copy (deleted)" "build_id=$id" "$(offset_of program hot)"
	report -s dso,sym
	assert_rows <<<"100.00% memfd:copy (deleted) [.] hot"
}

@test "text that a program moved to anonymous memory keeps its names" {
	cc -O1 "$WORKLOADS/moved_text.c" -o program
	record -e cpu-clock:u ./program
	report -s dso,sym
	assert_contains "$(rows | head -1)" "program [.] hot"
}

# sample_copy MMAP-LINE: a sample in an anonymous page at 0x10000, which is mapped after that.
sample_copy() {
	mkrecording <<-END
		event name=cycles
		default pid=$PID
		$1
		mmap2 start=0x10000 name=//anon
		sample ip=0x10000
	END
}

@test "a copy stands in only for a program's text, and only if no JIT map claims it" {
	cc -O1 "$WORKLOADS/moved_text.c" -o program
	cc -O1 -shared -fPIC "$WORKLOADS/moved_text.c" -o library
	sample_copy "mmap2 start=0x10000 offset=$(offset_of library hot) name=$PWD/library"
	assert_names -
	sample_copy "mmap2 start=0x11000 offset=$(offset_of program hot)+0x1000 name=$PWD/program"
	assert_names hot
	sample_copy "mmap2 start=0x10000 offset=$(offset_of program hot) name=$PWD/program"
	assert_names hot
	install -D program "root$PWD/program"
	echo "10000 10 generated" | install -D /dev/stdin "root/tmp/perf-$PID.map"
	assert_names generated --symfs root
}

# dump_lines ADDRESS FIRST-ROW: line 10 of a.vm, and 8 bytes further on line 11 of the same file.
dump_lines() {
	printf %b "$(little_endian 4 2 71)$(little_endian 8 100 "$1" 2)" \
		"$(little_endian 8 "$2" 10)a.vm\\0$(little_endian 8 $(($2 + 8)) 11)\\xff\\0"
}

@test "a jitdump's lines are used if they start with their function" {
	{
		dump_header
		dump_lines 0x10000 0x10000
		dump_load 100 0x10000 32 1 exact
		dump_lines 0x11000 0x11040
		dump_load 100 0x11000 128 2 shifted
	} >"jit-$PID.dump"
	sample_jit "$MONOTONIC" <<-END
		mmap2 start=0x90000 name=$PWD/jit-$PID.dump
		sample time=200 ip=0x10007 period=5
		sample time=200 ip=0x10008 period=3
		sample time=200 ip=0x11044 period=2
	END
	report -s srcline
	assert_rows <<<$'50.00% a.vm:10\n30.00% a.vm:11\n20.00% shifted+68'
}

@test "a child's map comes before its parent's in memory that it inherited" {
	printf '10000 10 old\n10010 10 kept\n' | install -D /dev/stdin "root/tmp/perf-$PID.map"
	echo '10000 10 new' >"root/tmp/perf-$((PID + 1)).map"
	sample_jit <<-END
		fork pid=$PID+1 ppid=$PID
		sample pid=$PID+1 ip=0x10004 period=3
		sample pid=$PID+1 ip=0x10014 period=2
		sample ip=0x10004
		fork pid=$PID+2 ppid=$PID+1
		sample pid=$PID+2 ip=0x10004
	END
	assert_names "new kept old" --symfs root
	assert_contains "$output" "57.14%  [.] new"
	STDIN=<(cat perf.data) assert_names "new kept old" --symfs root -i -
}

@test "a process may have several dumps" {
	mkdir a b
	{ dump_header && dump_load 1 0x10000 16 1 first; } >a/jit-1.dump
	{ dump_header && dump_load 1 0x10010 16 1 second; } >b/jit-1.dump
	for clock in "$MONOTONIC" ""; do
		sample_jit "$clock" <<-END
			mmap2 start=0x90000 name=$PWD/a/jit-1.dump
			mmap2 start=0xa0000 name=$PWD/b/jit-1.dump
			sample ip=0x10004 period=2
			sample ip=0x10014
		END
		assert_names "first second"
	done
}

@test "a map is that of the later of two processes with one pid" {
	local pid=$((PID + $$))
	echo '10000 10 later' >"/tmp/perf-$pid.map"
	PID=$pid sample_jit <<-END
		sample ip=0x10004 period=2
		exit
		fork ppid=1
		mmap2 start=0x10000 size=0x10000 name=//anon
		sample ip=0x10004
	END
	report -s sym
	assert_equal "$(names | paste -sd ' ')" "- later"

	# A child that only inherits memory for code has written no map.
	PID=$pid sample_jit <<-END
		sample ip=0x10004
		exit
		mmap2 pid=1 start=0x10000 name=//anon
		fork ppid=1
	END
	report -s sym
	rm "/tmp/perf-$pid.map"
	assert_equal "$(names)" later
}

# The record is as CPython writes it for `sub $8, %rsp; call *%rcx; add $8, %rsp; ret`. It does not
# fit the second sample, whose caller only the frame pointer gives.
@test "generated code without a frame pointer is unwound by the table in its dump" {
	local cie='\x14\0\0\0\0\0\0\0\x01zR\0\x01\x78\x10\x01\x1b\x0c\x07\x08\x90\x01\0\0'
	local fde='\x14\0\0\0\x1c\0\0\0\xd0\xff\xff\xff\x0b\0\0\0\0\x44\x0e\x10\x46\x0e\x08\0'
	{
		dump_header
		for name in inner:0x10000 outer:0x10100; do
			printf %b "$(little_endian 4 4 88)$(little_endian 8 1 48 0 0)$cie$fde"
			dump_load 1 "${name#*:}" 11 1 "${name%:*}"
		done
	} >jit-1.dump
	sample_jit "$MONOTONIC fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=32" <<-END
		mmap2 start=0x90000 name=$PWD/jit-1.dump
		sample ip=0x10004 chain=USER regs=6:1,7:0x7000,8:0x10004 stack=7,0x10106,7,0
		sample ip=0x10004 chain=USER regs=6:0x7010,7:0x7000,8:0x10004 stack=7,7,0,0x10106
	END
	report --no-children -s sym -g folded,0,caller
	assert_contains "$output" "100.00% outer;inner"
}
