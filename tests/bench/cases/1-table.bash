# shellcheck shell=bash
# The flat table: a large build through every kind of input, and stress on the maps.

# record_build OUTPUT OPTIONS...: compiles C++ on two CPUs for about four million samples.
record_build() {
	record "$@" -e cpu-clock -F 40000 -- "$WORKLOADS/build.sh" 100
}

make_build() { record_build "$1"; }
make_build_z() { record_build "$1" -z; }
make_build_threads() { record_build "$1" --threads; }
make_build_pipe() {
	need build
	"$PERF" inject -i build.data -o - >"$1"
}

record_mappings() {
	cc -O1 -o mappings "$WORKLOADS/mappings.c"
	record "$1" -e cpu-clock -F 10000 -- ./mappings "${@:2}"
}

make_overlapping() { record_mappings "$1" overlapping 200000; }
make_top_down() { record_mappings "$1" top-down 220000; }
make_forks() { record_mappings "$1" forks 5000; }
make_small() {
	record "$1" -e cpu-clock -F 4000 -- timeout --preserve-status 0.25 sha256sum /dev/urandom || [[ -s $1 ]]
}

bench build 50 build
bench build-addr 30 build -s addr
bench build-z 30 build_z
bench build-threads 40 build_threads
bench_commands build-pipe 30 build_pipe \
	"sh -c 'cat build_pipe.data | $MAPS_REPORT -i -'" \
	"sh -c 'cat build_pipe.data | $PERF report --stdio -i -'"
bench overlapping 20 overlapping
bench top-down 40 top_down
bench forks 100 forks
bench small 4 small
