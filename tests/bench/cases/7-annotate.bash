# shellcheck shell=bash
# One function of a large binary: CPython's interpreter loop, with its lines.

make_python_flat() {
	record "$1" -e cpu-clock -F 10000 -- python3 -c '
import time
while time.process_time() < 3:
    sum(i * i % 7 for i in range(10000))'
}

bench_commands annotate 10 python_flat \
	"$MAPS_REPORT annotate -i python_flat.data _PyEval_EvalFrameDefault" \
	"$PERF annotate --stdio -i python_flat.data _PyEval_EvalFrameDefault"
