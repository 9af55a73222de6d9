# shellcheck shell=bash
# Tracepoints, and the reports about a recording itself.

# record_copy OUTPUT OPTIONS...: a million system calls, with few distinct arguments.
record_copy() {
	record "$@" -m 32M -- dd if=/dev/zero of=/dev/null bs=1 count=500000 status=none
}

make_syscalls() { record_copy "$1" -e raw_syscalls:sys_enter; }
make_switched() { record_copy "$1" -e 'syscalls:sys_enter_read,syscalls:sys_enter_write'; }

# Walking a tree of files gives calls of which about a third differ in their arguments.
make_varied() {
	record "$1" -m 32M -e raw_syscalls:sys_enter -- \
		sh -c 'for _ in 1 2 3; do find /usr -xdev -size +1; done; true'
}

bench trace 15 syscalls
bench trace-fields 15 syscalls --raw-trace
bench trace-varied 15 varied
bench trace-varied-field 15 varied -s id
bench trace-switch 15 switched --switch-on syscalls:sys_enter_read \
	--switch-off syscalls:sys_enter_write --show-on-off-events
bench stats 20 build --stats
bench tasks 20 build --tasks
bench mmaps 20 build --mmaps
bench_commands dump 20 syscalls "$MAPS_REPORT -D -i syscalls.data" \
	"$PERF report -D -i syscalls.data" /dev/null
