# Recordings as people have them: compressed, piped, or mixed up with other files.
load helpers

# build LAYOUT: 30,000 samples, which fill several blocks.
build() {
	mkrecording <<-EOF
		layout $1
		event name=e
		comm name=shell
		repeat 30
		sample ip=rand(50) period=1+rand(1000) times=1000
		round
		end
	EOF
}

assert_refused() {
	report_exits 2 -i "$1"
	assert_contains "$stderr" "$2"
	report_exits 2 -i <(cat "$1")
	assert_contains "$stderr" "$2"
	assert_output </dev/null
}

@test "a recording gives one report however it arrives" {
	require_command zstd
	local layout expected path
	for layout in file pipe; do
		build "$layout"
		report -s comm,sym -n --time 10%-60%
		expected=$output
		zstd -qf perf.data
		{ head -c 999 perf.data | zstd && tail -c +1000 perf.data | zstd --long=30; } >frames
		for path in perf.data perf.data.zst frames; do
			report -s comm,sym -n --time 10%-60% -i "$path"
			assert_output <<<"$expected"
			STDIN=$path report -s comm,sym -n --time 10%-60% -i -
			assert_output <<<"$expected"
			report -s comm,sym -n --time 10%-60% -i <(cat "$path")
			assert_output <<<"$expected"
		done
	done
}

@test "a cut perf.data.zst gives what zstd can get out of it" {
	require_command zstd
	local layout expected
	for layout in file pipe; do
		build "$layout"
		zstd <perf.data | head -c 100000 >cut.zst
		zstd -dc cut.zst >readable || true
		run --separate-stderr "$MAPS_REPORT" -F sample -i readable
		expected=$(rows)
		report_exits 3 -F sample -i cut.zst
		(($(rows) >= expected && $(rows) < 30000))
		assert_contains "$stderr" "compression is cut short"
	done
}

@test "a wrong zstd checksum is damage" {
	require_command zstd
	build file
	{ zstd <perf.data | head -c -4 && printf oops; } >perf.data.zst
	report_exits 3 -F sample -i perf.data.zst
	assert_contains "$stderr" "checksum is wrong"
}

@test "other compressors and archives are named, with the way out" {
	require_command xz zstd
	build file
	gzip -k1 perf.data
	assert_refused perf.data.gz "compressed with gzip; use \`zcat FILE | maps-report -i -\`"
	report -F sample -i <(zcat perf.data.gz)
	assert_rows <<<30000
	xz -k0 perf.data
	assert_refused perf.data.xz "compressed with xz"
	tar cf all.tar perf.data
	assert_refused all.tar "a tar archive"
	zstd -q all.tar
	assert_refused all.tar.zst "a tar archive"
	assert_refused "$MAPS_REPORT" "a program"
}

@test "text that was made from a recording is named" {
	build file
	"$MAPS_REPORT" -i perf.data >report.txt
	assert_refused report.txt "the text of a report"
	echo "   sh  4711 [001]  7013.558102:     250000 cpu-clock:  4011d6 main+0x6 (/bin/sh)" >script.txt
	assert_refused script.txt "the text of \`perf script\`"
	echo "sh;main;work 12" >folded.txt
	assert_refused folded.txt "folded stacks"
	{ echo "hello from the workload" && cat perf.data; } >mixed
	assert_refused mixed "other output precedes the recording"
	head -c 12 perf.data >stub
	assert_refused stub "ends inside its header"
}

@test "an unrelated pipe on stdin is named as the cause" {
	build file
	STDIN=<(echo hello) report_exits 2
	assert_contains "$stderr" "cannot read standard input"
	assert_contains "$stderr" "name a file with -i"
}

@test "file layout from a pipe needs a temporary file, and says so" {
	build file
	TMPDIR=/nonexistent report_exits 2 -i <(cat perf.data)
	assert_contains "$stderr" "TMPDIR"
}
