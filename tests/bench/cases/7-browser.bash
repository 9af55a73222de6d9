# shellcheck shell=bash
# The browser: its first screen against our own table, and its slowest key against a limit.

KEY_LIMIT_MS=50
RUNS=7

# Of the lines `MILLISECONDS CPU KEYS` on stdin, the median for each KEYS, slowest last.
medians_by_key() {
	sort -k3 -k1,1n | awk -v middle=$(((RUNS + 1) / 2)) '(NR - 1) % (2 * middle - 1) + 1 == middle' |
		sort -n
}

# bench_browser NAME RECORDING 'REPORT-ARGUMENTS' KEYS...: each KEYS must differ from the others.
bench_browser() {
	local name=$1 recording=$2 arguments table run
	[[ $name =~ ${CASES:-.} ]] || return 0
	read -ra arguments <<<"-i $recording.data $3"
	need "$recording"
	[[ ! ${RECORD:-} ]] || return 0

	read -r table _ < <(measure "$MAPS_REPORT ${arguments[*]}" "$SCRATCH/table" $RUNS)
	for ((run = 0; run < RUNS; run++)); do
		"$TOOLS/keytime" "${@:4}" -- "$MAPS_REPORT" --tui "${arguments[@]}"
	done | medians_by_key | awk -v name="$name" -v table="$table" -v limit=$KEY_LIMIT_MS '
		$3 == "(first" { first = $1; next }
		{ slowest = $1; keys = $3 }
		END {
			printf "%-20s %9.1f   first screen; our table takes %.1f%s\n", name, first,
				table * 1000, (first > table * 1000 ? " slow" : "")
			printf "%-20s %9.1f   slowest key, %s; the limit is %d%s\n", name "-keys", slowest,
				keys, limit, (slowest > limit ? " slow" : "")
		}'
}

END=$'\eOF' HOME_KEY=$'\eOH' PAGE=$'\e[6~' ESCAPE=$'\e' ENTER=$'\r'

bench_browser browser build '' "$PAGE" a "$ESCAPE" d t
# By instruction, the build has well over 200,000 rows.
bench_browser browser-large build '-s comm,dso,symoff' "$PAGE" "$END" "$HOME_KEY" a $'\t' "$ESCAPE" d t F \
	"$ESCAPE$ESCAPE" "/tree$ENTER" "/$ENTER" "L0.01$ENTER" "$ENTER"
bench_browser browser-graphs node '' + e E "$PAGE" r "$END" "$HOME_KEY" C b
