# shellcheck shell=bash
# Other formats, and diff. A format's peer is our own table, which it may be half as fast as.

bench_commands folded 50 node \
	"$MAPS_REPORT --no-inline --format folded -i node.data" \
	"$PERF script --no-inline -i node.data" /dev/null

make_build_again() { record_build "$1"; }

bench_commands diff 30 'build build_again' \
	"$MAPS_REPORT diff build.data build_again.data" \
	"$PERF diff build.data build_again.data"

# bench_against_table NAME RECORDING ARGUMENTS...: stays out of the mean, which is against perf.
bench_against_table() {
	local table="$MAPS_REPORT -i $2.data"
	[[ $1 =~ ${CASES:-.} ]] || return 0
	need "$2"
	[[ ! ${RECORD:-} ]] || return 0
	echo "$(measure "$table ${*:3}" "$SCRATCH/ours" 9) $(measure "$table" "$SCRATCH/ours" 9)" |
		awk -v name="$1" '{
			printf "%-20s %9.1f  %.2f times the table%s\n", name, $1 * 1000, $1 / $3, ($1 > 2 * $3 ? " slow" : "")
		}'
}

for format in json csv folded pprof html; do
	bench_against_table "$format-flat" build --format "$format"
	bench_against_table "$format-stacks" node --format "$format"
done
