# shellcheck shell=bash
# Groups, hierarchies, latency, time, and script.

# record_short_build OUTPUT OPTIONS...: about a million samples.
record_short_build() {
	record "$@" -F 40000 -- "$WORKLOADS/build.sh" 25
}

make_switches() { record_short_build "$1" -e cpu-clock --switch-events; }
make_group() { record_short_build "$1" -e '{cpu-clock,page-faults}'; }
# One process, since older kernels cannot read a group that children inherit.
make_leader() {
	record "$1" -F 40000 -e '{cpu-clock,page-faults}:S' -- python3 -c '
import ast, difflib, inspect, time
source = inspect.getsource(difflib)
while time.process_time() < 25:
    ast.dump(ast.parse(source))'
}

bench group 20 group
bench leader-sampling 20 leader
bench latency 20 switches --latency
bench hierarchy 20 build --hierarchy
bench hierarchy-graphs 20 node --hierarchy --no-inline
bench time-key 20 build -s time,comm,dso
bench time-slice 20 build --time 0%-50%

bench_commands script 15 node \
	"$MAPS_REPORT script --no-inline -i node.data" \
	"$PERF script --no-inline -i node.data" /dev/null
