# What every test file loads. Each test runs in an empty folder of its own, which is also its HOME.
# A file that needs its own setup() or setup_file() calls isolate first. See tests/README.md.

# shellcheck disable=SC2034,SC2154 # The tests use these variables; bats sets status and output.

bats_require_minimum_version 1.5.0

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
BUILD=$(realpath -m "${BUILD:-$ROOT/build/release}")
MAPS_REPORT=$(realpath -m "${MAPS_REPORT:-$BUILD/maps-report}")
TOOLS=$BUILD/tests/tools
WORKLOADS=$ROOT/tests/workloads
PERF=${PERF:-perf}
[[ $PERF != */* ]] || PERF=$(realpath -ms "$PERF")
CORPUS=${CORPUS:+$(realpath -m "$CORPUS")}
export BUILD MAPS_REPORT PERF CORPUS

isolate() {
	export HOME=${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR}
	export LC_ALL=C.UTF-8 PERF_CONFIG_NOSYSTEM=1
	unset DEBUGINFOD_URLS NO_COLOR PAGER PERF_BUILDID_DIR PERF_CONFIG PERF_PAGER XDG_CACHE_HOME
	# They name descriptors of make's that a test does not inherit, and rustc would use them.
	unset MAKEFLAGS MAKELEVEL MFLAGS
	# A sanitizer's finding must not pass for one of the program's own exit codes.
	export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
	export TSAN_OPTIONS=exitcode=99:atexit_sleep_ms=0
	cd "$HOME" || return
}

setup() {
	isolate
}

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# Preconditions

require_command() {
	local name
	for name; do
		command -v "$name" >/dev/null || skip "$name is not installed"
	done
}

have_reference_perf() {
	[[ $("$PERF" --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
		((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 702))
}

require_reference_perf() {
	have_reference_perf || skip "PERF is not perf 7.2 or later"
}

require_corpus() {
	[[ -f $CORPUS/expected.tsv ]] || skip "CORPUS is not set"
}

can_record() {
	local verdict=$BATS_RUN_TMPDIR/can-record
	[[ -e $verdict ]] ||
		{ perf record -q --no-bpf-event -e cpu-clock -g -o - true >/dev/null 2>&1 && : >"$verdict"; }
}

require_recording() {
	can_record || skip "perf cannot record here"
}

# Inputs

# record PERF-RECORD-ARGUMENTS...: with the installed perf, whose files every later perf reads.
# --no-bpf-event spares the second that perf otherwise waits before it exits.
record() {
	require_recording
	perf record -q --no-bpf-event "$@"
}

# mkrecording [OUTPUT] <SCRIPT: writes perf.data by default.
mkrecording() {
	rm -rf "${1:-perf.data}"
	"$TOOLS/mkrecording" "${1:-perf.data}" || return
	[[ ! ${KEEP_RECORDINGS:-} || -d ${1:-perf.data} ]] ||
		cp "${1:-perf.data}" "$(mktemp -p "$KEEP_RECORDINGS")"
}

# Running the program

# report_exits STATUS ARGUMENTS...: sets $output, $lines and $stderr.
report_exits() {
	local expected=$1
	shift
	# The program would take an inherited pipe for its input.
	run --separate-stderr "$MAPS_REPORT" "$@" <"${STDIN:-/dev/null}"
	((status == expected)) ||
		fail "maps-report $*: exit $status, expected $expected" "$stderr" "$output"
}

report() {
	report_exits 0 "$@"
}

# refused WORDS ARGUMENTS...: exit 2, nothing on stdout, and the words in the message.
refused() {
	report_exits 2 "${@:2}"
	assert_equal "$output" ""
	assert_contains "$stderr" "$1"
}

# Assertions on the last run. Those that take no argument read the expected text from stdin.

assert_equal() {
	[[ $1 == "$2" ]] ||
		fail "$(diff -u --label expected --label actual <(echo "$2") <(echo "$1") | head -80)"
}

assert_contains() {
	[[ $1 == *"$2"* ]] || fail "'$2' is not in:" "$1"
}

refute_contains() {
	[[ $1 != *"$2"* ]] || fail "'$2' is in:" "$1"
}

assert_output() {
	assert_equal "$output" "$(cat)"
}

assert_no_notes() {
	assert_equal "$stderr" ""
}

# The lines that are neither comments nor empty, with each run of blanks made one space.
rows() {
	awk '!/^#/ && NF { $1 = $1; print }' <<<"$output"
}

# json JQ-ARGUMENTS...: queries the output. Without the first pass, jq 1.7 would keep 50.00 as it is.
json() {
	jq 'walk(if type == "number" and . < 1e15 then . + 0 else . end)' <<<"$output" | jq -rc "$@"
}

assert_rows() {
	assert_equal "$(rows)" "$(awk 'NF { $1 = $1; print }')"
}

# assert_joined_rows ROWS: the same on one line, separated by semicolons.
assert_joined_rows() {
	assert_equal "$(rows | paste -sd ';')" "$1"
}

# Comparing with perf

# Drops the tip, the IPC column of dashes, trailing blanks, and empty lines at the end.
comparable() {
	sed -E -e '/^# \((Tip|Cannot load tips)/d' \
		-e 's/ +IPC +\[IPC Coverage\] *$//; s/ +- {6}- *$//' \
		-e 's/[[:blank:]]+$//' |
		awk '/^# \./ && ipc { sub(/ +\.+$/, "") }
		     /^#?$/ { held = held $0 "\n"; next }
		     { printf "%s", held; held = ""; print }' ipc="${1:-0}"
}

perf_report() {
	local text
	text=$("$PERF" report --stdio "$@" <"${STDIN:-/dev/null}" 2>perf.stderr) ||
		fail "perf report $*: failed" "$(<perf.stderr)" || return
	comparable "$(grep -c 'IPC Coverage' <<<"$text")" <<<"$text"
}

# assert_same_as_perf ARGUMENTS...: both print the same text, which has rows.
assert_same_as_perf() {
	require_reference_perf
	local expected
	expected=$(perf_report "$@")
	report "$@"
	[[ $(rows) ]] || fail "maps-report $*: no rows" "$output"
	assert_equal "$(comparable <<<"$output")" "$expected" || fail "with: $*"
}

# As assert_same_as_perf, but without the reference the test goes on and is not marked as skipped.
report_like_perf() {
	if have_reference_perf; then
		assert_same_as_perf "$@"
	else
		report "$@"
	fi
}
