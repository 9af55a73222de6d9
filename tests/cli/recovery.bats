# Recordings that are cut, corrupted or changing still give every sample that can be read.
load helpers

# Every sample has its number as its address. They vary in size, and follow a record each.
build() {
	mkrecording <<-EOF
		layout $1
		event name=e fields=+chain
		${2:-}
		repeat 20
		comm name=task{i}
		sample ip=0xabc000+2*i chain=USER,1
		sample ip=0xabc001+2*i chain=USER,1,2,3
		end
	EOF
}

# sample_offsets FILE: where each starts, found by its address, which is 16 bytes in.
sample_offsets() {
	LC_ALL=C grep -aboP '\xc0\xab\0{5}' "$1" | awk -F: '{ print $1 - 17 }'
}

# poke FILE OFFSET BYTES VALUE
poke() {
	local i escaped=
	for ((i = 0; i < $3; i++)); do
		printf -v escaped '%s\\x%02x' "$escaped" $(($4 >> 8 * i & 255))
	done
	printf '%b' "$escaped" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

peek() {
	od -An -tu"$3" -j"$2" -N"$3" "$1" | tr -d ' '
}

# outcome ARGUMENTS...: the exit status and the number of samples.
outcome() {
	local status=0
	"$MAPS_REPORT" -q -g none --no-children -F sample,pid "$@" >table 2>notes || status=$?
	awk -v status=$status '{ sum += $1 } END { print status, sum + 0 }' table
}

# assert_cuts FILE ARGUMENTS...: shortens the file in steps. Each time, all whole samples are there.
assert_cuts() {
	local ends=() at cut
	for at in $(sample_offsets "$1"); do
		ends+=($((at + $(peek "$1" $((at + 6)) 2))))
	done
	((${#ends[@]} == 40))
	# Cuts are at odd offsets, so inside records.
	for ((cut = $(stat -c %s "$1") - 1 | 1; cut > ends[0]; cut -= 166)); do
		truncate -s $cut "$1"
		while ((ends[-1] > cut)); do unset 'ends[-1]'; done
		assert_equal "$(outcome "${@:2}")" "3 ${#ends[@]}" || fail "cut at $cut"
	done
}

@test "a cut anywhere leaves every whole sample" {
	for layout in file killed pipe; do
		build $layout
		assert_cuts perf.data -i perf.data
	done
	build directory part
	assert_cuts perf.data/data.0 -i perf.data
}

@test "a file that comes cut through a pipe gives what it gives by name" {
	build file
	for cut in 700 1500 3001; do
		head -c $cut perf.data >short
		assert_equal "$(outcome -i <(cat short))" "$(outcome -i short)"
	done
}

@test "a cut in compressed data leaves the samples of the earlier pushes" {
	mkrecording <<-EOF
		layout killed
		event name=e
		repeat 10
		compress
		sample ip=rand(99999) times=50
		plain
		round
		end
	EOF
	local previous=500 status count
	for ((cut = $(stat -c %s perf.data) - 9; previous; cut -= 101)); do
		truncate -s $cut perf.data
		read -r status count < <(outcome -i perf.data)
		((status == (count ? 3 : 2) && (count == previous || count == previous - 50)))
		previous=$count
	done
}

@test "a size that takes in later records loses nothing, wherever it leads" {
	build file
	report -q -g none -s comm,sym
	local expected=$output starts at size
	mapfile -t starts < <(sample_offsets perf.data)
	# Samples of both sizes, then the name between two of them, then the last but one.
	for at in "${starts[10]}" "${starts[11]}" $((starts[11] + 96)) "${starts[38]}"; do
		for size in $((starts[14] - at)) $((starts[31] - at)) 104 1001 65528; do
			((size > 0)) || continue
			cp perf.data broken
			poke broken $((at + 6)) 2 $size
			report_exits 3 -q -g none -s comm,sym -i broken
			assert_output <<<"$expected"
			assert_contains "$stderr" "offset $at: a record claims $size bytes"
		done
	done
}

@test "a mended size holds when the block has to be read again" {
	mkrecording <<-EOF
		event name=e
		sample times=290000
		sample stated_size=112
		sample times=9999
	EOF
	assert_equal "$(outcome -i perf.data)" "3 300000"
	assert_equal "$(wc -l <notes)" 1
}

@test "a size that is too small, or a wiped record, costs at most that sample" {
	build pipe
	local at
	at=$(sample_offsets perf.data | sed -n 12p)
	for size in 0 8 24 48 56 80; do
		cp perf.data broken
		poke broken $((at + 6)) 2 $size
		assert_equal "$(outcome -i broken)" "3 $((size < 56 ? 39 : 40))"
	done
}

@test "a sample that has become a record with a payload costs only itself" {
	build file
	for type in 66 71; do
		poke perf.data "$(sample_offsets perf.data | sed -n 12p)" 4 $type
		assert_equal "$(outcome -i perf.data)" "3 39"
	done
}

@test "a lost list of events is taken from its copy" {
	mkrecording <<-EOF
		event name=a
		event name=b
		sample times=3
		sample event=1 times=4
	EOF
	# The size of an entry, the place of the list, and the place of the first event's ids.
	for at in 16 24 $(($(peek perf.data 24 8) + 128)); do
		cp perf.data broken
		poke broken "$at" 8 -1
		report_exits 3 -F sample -i broken
		assert_rows <<<$'3\n4'
		assert_contains "$stderr" "the copy at the end of the file was used"
	done
}

@test "an event that is lost from a pipe is taken from its copy" {
	record -e cpu-clock,task-clock -o - -- awk 'BEGIN { while (i++ < 1e6); }' >stream
	report -F sample -i stream
	local expected at
	expected=$(grep -v '^#$' <<<"$output" | sort)
	for at in 16 $((16 + $(peek stream 22 2))); do
		cp stream broken
		poke broken $at 8 0
		report_exits 3 -F sample -i broken
		assert_equal "$(grep -v '^#$' <<<"$output" | sort)" "$expected"
	done
}

@test "records past the end that the header gives them are read" {
	build file
	for size in 800 1003; do
		poke perf.data 48 8 $size
		assert_equal "$(outcome -i perf.data)" "3 40"
	done
}

@test "a recorder that is killed leaves a report of what it wrote" {
	require_recording
	local options recorder
	for options in -g -z --threads; do
		rm -rf perf.data
		perf record -q --no-bpf-event -m 4 -e cpu-clock -F 10000 $options -o perf.data -- \
			bash -c 'until [[ -e stop ]]; do :; done; rm stop' 3>&- &
		recorder=$!
		for _ in {1..200}; do
			# It is still being written.
			[[ $(outcome -i perf.data) != 3\ * ]] || break
			sleep 0.1
		done
		kill -KILL $recorder
		wait $recorder || true
		: >stop
		[[ $(outcome -i perf.data) == 3\ [1-9]* ]] || fail "$options: $(<notes)"
		grep -q "the recorder was killed" notes
		while [[ -e stop ]]; do sleep 0.05; done
	done
}

@test "a file that shrinks while it is read gives what was read before" {
	mkrecording <<-EOF
		event name=e
		repeat 100
		sample times=1000
		round
		end
	EOF
	# The full pipe holds the program up in the middle of the file.
	{ "$MAPS_REPORT" script -j1 -i perf.data 2>notes || echo $? >status; } |
		{ read -r _ && truncate -s 4000000 perf.data && wc -l >count; }
	assert_equal "$(<status)" 3
	grep -q "the file shrank" notes
	(($(<count) > 70000))
}

@test "a file that is overwritten while it is read does not pass for whole" {
	local name
	for name in old new; do
		printf '%s\n' "event name=e" "comm name=$name" "repeat 100" "sample times=1000" round end |
			mkrecording "$name.data"
	done
	touch -d '1 minute ago' old.data
	{ "$MAPS_REPORT" script -j1 -i old.data 2>notes || echo $? >status; } |
		{ read -r _ && dd if=new.data of=old.data conv=notrunc status=none && cat >/dev/null; }
	assert_equal "$(<status)" 3
	grep -q "the file changed" notes
}
