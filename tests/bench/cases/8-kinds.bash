# shellcheck shell=bash
# Other kinds of recording and of program.

make_system() { record "$1" -a -e cpu-clock -F 20000 -- "$WORKLOADS/build.sh" 20; }
make_system_stacks() { record "$1" -a -g -e cpu-clock -F 10000 -- "$WORKLOADS/build.sh" 20; }

# A tracepoint for each system call, and the scheduler's: several hundred events.
make_many_events() {
	record "$1" -m 32M -e 'syscalls:sys_enter_*,sched:sched_switch,cpu-clock,page-faults' -- \
		sh -c 'find /usr/include /usr/share -xdev -type f -size -8 -exec cat {} +; true'
}

# shellcheck disable=SC2016 # the recorded shell expands these
make_processes() {
	record "$1" -g -e cpu-clock -F 10000 -- \
		bash -c 'for i in {1..5000}; do echo "$i" | sed s/1/2/; done'
}

make_recursion() {
	cc -O1 -fno-omit-frame-pointer -fno-inline -o recursion "$WORKLOADS/recursion.c"
	record "$1" -g -e cpu-clock -F 10000 -- ./recursion 10
}

# shellcheck disable=SC2016
make_rust() {
	record "$1" -e cpu-clock -F 20000 -- bash -c \
		'for i in {1..60}; do rustc -O -g --test -o rust "$WORKLOADS/inlined_iterators.rs"; done'
}

make_go() {
	GOCACHE=$SCRATCH/go record "$1" -g -e cpu-clock -F 10000 -- go build -a net/http
}

make_java() {
	record "$1" -g -e cpu-clock -F 10000 -- java -XX:+PreserveFramePointer \
		-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit \
		"$WORKLOADS/Compile.java" 8 "$WORKLOADS/Compile.java"
}

make_threads_z() { record_short_build "$1" -e cpu-clock --threads -z; }

bench system 4 system
bench system-stacks 4 system_stacks
bench system-fractal 4 system_stacks -g fractal
bench many-events 4 many_events
bench processes 4 processes
bench recursion 4 recursion
bench recursion-callee 4 recursion -g callee
bench rust 4 rust
bench go 4 go
bench java 4 java
bench threads-z 4 threads_z

# Where perf has least to do, so that we gain least.
bench stats-dwarf 4 python --stats
bench stats-z 4 build_z --stats
bench dwarf-unused 4 python --no-children -g none
mkdir -p empty
bench_commands small-uncached 4 small \
	"$MAPS_REPORT --buildid-dir empty -i small.data" \
	"$PERF --buildid-dir empty report --stdio -i small.data"
bench_commands script-dwarf 4 python \
	"$MAPS_REPORT script -G -i python.data" "$PERF script -G -i python.data"
bench_commands script-flat 4 system \
	"$MAPS_REPORT script -i system.data" "$PERF script -i system.data"
bench_commands script-trace 4 many_events \
	"$MAPS_REPORT script -i many_events.data" "$PERF script -i many_events.data"
