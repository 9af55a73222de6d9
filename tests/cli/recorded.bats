# Fresh recordings, against the perf that made them and against what the workload is known to do.
load helpers

setup_file() {
	isolate
	cc -O1 -g -DLIMIT=1000000 -o primes "$WORKLOADS/primes.c"
}

setup() {
	isolate
	cp "$BATS_FILE_TMPDIR/primes" .
	BUSY_SHELL=(sh -c './primes & ./primes; ls -R /usr/include; wait')
}

# Any version of perf agrees on these columns.
assert_counts_as_perf() {
	local options=(-q --no-children -g none --no-group -F "sample,period,pid,dso" "$@") expected
	output=$(perf report --stdio "${options[@]}" </dev/null)
	expected=$(rows | sort)
	report "${options[@]}"
	assert_contains "$output" primes
	assert_equal "$(rows | sort)" "$expected"
}

@test "the hot function comes first" {
	record -e cpu-clock ./primes
	report -F overhead,comm,dso,sym
	assert_contains "$(rows | head -n 1)" "primes primes [.] count_by_division"
	report_like_perf -d primes -n
}

@test "several processes and events" {
	record -e cpu-clock,page-faults --sample-cpu "${BUSY_SHELL[@]}" >/dev/null
	assert_counts_as_perf
	report_like_perf -s cpu,pid,dso
}

@test "compressed, with small buffers" {
	record -z -m 16 -e cpu-clock -g "${BUSY_SHELL[@]}" >/dev/null
	assert_counts_as_perf
}

@test "the later files of a compressed recording that was switched say why they cannot be read" {
	# shellcheck disable=SC2016 # The inner shell expands it.
	record -z -e cpu-clock --switch-output=signal sh -c './primes; kill -USR2 $PPID
		until ls perf.data.* 2>&1; do sleep 0.05; done; ./primes' >/dev/null
	local files=(perf.data.*)
	report_exits 3 -i "${files[0]}" -i "${files[1]}"
	assert_contains "$output" count_by_division
	assert_contains "$stderr" "-z --switch-output"
}

@test "a directory" {
	record --threads -e cpu-clock "${BUSY_SHELL[@]}" >/dev/null
	assert_counts_as_perf
}

@test "a pipe" {
	record -e cpu-clock -o - "${BUSY_SHELL[@]}" >stream 2>/dev/null
	assert_counts_as_perf -i stream
	record -e cpu-clock -o - ./primes | "$MAPS_REPORT" -s sym >report.txt
	assert_contains "$(<report.txt)" count_by_division
}

@test "the reference's own recordings, compressed or not" {
	require_recording
	require_reference_perf
	for option in -T -z; do
		"$PERF" record -q --no-bpf-event "$option" -e cpu-clock "${BUSY_SHELL[@]}" >/dev/null
		assert_same_as_perf -n -s comm,dso
	done
}

@test "the demo's workload can sample itself where perf cannot" {
	./primes --sample-self | mkrecording
	report -F overhead,sym
	assert_contains "$(rows | head -n 1)" count_by_division
}
