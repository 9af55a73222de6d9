# Input that is damaged, or is no recording at all.
load helpers

# build LAYOUT LINE...: five good samples, the lines, and five more.
build() {
	printf '%s\n' "layout $1" "event name=a" "event name=b" "sample times=5" "${@:2}" \
		"sample times=5" | mkrecording
}

# assert_damaged SAMPLES MESSAGE
assert_damaged() {
	report_exits 3 -F sample
	assert_rows <<<"$1"
	assert_contains "$stderr" "$2"
}

@test "what is no recording is refused by name" {
	report_exits 2 -i absent
	assert_contains "$stderr" "'absent': No such file"
	: >empty
	report_exits 2 -i empty
	assert_contains "$stderr" "it is empty"
	seq 100 >numbers
	report_exits 2 -i numbers
	assert_contains "$stderr" "not a perf recording"
	mkdir folder
	report_exits 2 -i folder
	assert_contains "$stderr" "has no file 'data'"
	assert_output </dev/null
}

@test "a recording without samples says so" {
	mkrecording <<<$'event name=e\ncomm name=x'
	report_exits 2
	assert_contains "$stderr" "has no samples"
}

@test "another user's file needs -f" {
	build file
	chown 12345 perf.data 2>/dev/null || skip "cannot give a file away"
	report_exits 2
	assert_contains "$stderr" "belongs to another user"
	report -f -F sample
	assert_rows <<<10
}

@test "a killed recorder's samples are reported" {
	build killed
	assert_damaged 10 "damaged"
}

@test "a file cut inside its records gives those before the cut" {
	build file
	# 408 bytes of header and events, then 56 for each sample.
	truncate -s $((408 + 7 * 56 + 20)) perf.data
	assert_damaged 7 "offset 820: the file is cut short"
}

@test "a file cut inside its features gives all its samples" {
	build file
	truncate -s -30 perf.data
	assert_damaged 10 "damaged"
}

@test "a pipe cut inside a record gives those before it" {
	build pipe
	truncate -s -10 perf.data
	assert_damaged 9 "ends inside a record"
}

@test "a sample that is short, or of no event, is left out" {
	build file "record type=9 body=1,2"
	assert_damaged 10 "offset 688: a sample is shorter than its fields"
	build file "sample id=99"
	assert_damaged 10 "offset 688: a sample belongs to no known event"
}

@test "reading goes on after a record of size 0" {
	for layout in file pipe; do
		build "$layout" "bytes body=zeros:24"
		assert_damaged 10 "a bad record"
	done
}

@test "a counter's growth across skipped bytes is not charged to the next sample" {
	mkrecording <<-EOF
		event name=e fields=+read read_format=id flags=+inherit
		sample read=10
		bytes body=zeros:800
		repeat 10
		sample read=5000+10*i
		end
		sample pid=2 read=10
	EOF
	report_exits 3 -F period
	assert_rows <<<"110"
	report_exits 3 script -F period
	assert_equal "$(sort -u <<<"$output" | xargs)" 10
}

@test "a refusal comes after the damage that may have caused it" {
	printf '%s\n' "layout killed" "event name=t:e type=2 fields=+raw" "sample raw=u32:0" | mkrecording
	refused "the formats of its tracepoints are missing" -s trace
	assert_contains "$stderr" "the recorder was killed"
}

@test "one file of a directory is refused, also after a killed recorder" {
	local killed
	for killed in "" killed; do
		rm -rf perf.data
		printf '%s\n' "layout directory $killed" "event name=e" part sample | mkrecording
		refused "name its directory" -i perf.data/data
		refused "name its directory" -i perf.data/data.0
		rm perf.data/data.0
		refused "has no samples"
		refute_contains "$stderr" "record for longer"
	done
}

@test "a killed recorder's branches are counted as branches" {
	printf '%s\n' "layout killed" "event name=e fields=+branches branch_type=any" "sample branches=1:2,3:4" | mkrecording
	report_exits 3
	assert_contains "$output" "Source Symbol"
}

@test "a mapping too short for its fields is reported" {
	build file "record type=10 body=1"
	assert_damaged 10 "offset 688"
}

@test "a call chain longer than its record costs only itself" {
	mkrecording <<-EOF
		event name=e fields=ip,chain
		sample ip=1 chain=USER,1
		record type=9 body=1,0x2000000000000001,1
	EOF
	report_exits 3 --no-children -F sample,addr
	assert_contains "$stderr" "it counts, but without its stack"
	assert_contains "$(rows)" "2 0x1"
	report_exits 3 script -F ip -G
	assert_rows <<<$'1\n1'
}

@test "corrupt compressed data costs only what it holds" {
	build file compress "sample times=2" plain "record type=81 body=-1,-1,-1"
	assert_damaged 12 "compressed data is corrupt"
}

@test "compressed data is not inflated past a gap, where it would make up samples" {
	build file compress "sample times=2" plain "bytes body=zeros:64" compress "repeat 9" round end "sample times=20"
	report_exits 3 -F sample
	assert_rows <<<7
	assert_contains "$stderr" "so the rest of it is lost"
}

@test "events that a damaged list lacks are taken from their description" {
	build file "sample event=1 times=3"
	local entry
	entry=$(od -An -tu1 -j16 -N1 perf.data)
	printf '%b\0' "\\x$(printf %x "$entry")" | dd of=perf.data bs=1 seek=32 conv=notrunc status=none
	report_exits 3 -F sample
	assert_rows <<<$'10\n3'

	build pipe "sample event=1 times=3"
	printf '\377\377' | dd of=perf.data bs=1 seek=28 conv=notrunc status=none
	report_exits 3 -F sample
	assert_rows <<<$'3\n10'
}

@test "damage is reported even with -q" {
	build file "sample id=99"
	report_exits 3 -q
	assert_contains "$stderr" "is damaged"
}

@test "no overwritten byte makes the program crash or hang" {
	RANDOM=1
	for layout in file pipe; do
		build "$layout" "comm name=x" "mmap2 name=/a" "fork pid=2 ppid=1" round group \
			"build_id name=/a build_id=0102" "header sockets=0,1" "compress chunk=99"
		local size byte
		size=$(stat -c %s perf.data)
		for _ in {1..40}; do
			cp perf.data broken
			printf -v byte '\\x%x' $((RANDOM % 256))
			printf '%b' "$byte" | dd of=broken bs=1 seek=$((RANDOM % size)) conv=notrunc status=none
			timeout 20 "$MAPS_REPORT" -i broken -s +socket &>log || [[ $? == [23] ]] ||
				fail "$(cmp -l perf.data broken)" "$(<log)"
		done
	done
}
