# shellcheck shell=bash
# Call graphs, inline frames and source lines.

make_node() {
	record "$1" -e cpu-clock -F 10000 -g -- \
		node --perf-basic-prof --no-logfile-per-isolate "$WORKLOADS/service.js" 30
}

make_python() {
	record "$1" -m 2M -e cpu-clock -F 5000 --call-graph dwarf -- python3 -c '
import ast, difflib, inspect, json, re, time
source = inspect.getsource(difflib)
while time.process_time() < 10:
    tree = ast.dump(ast.parse(source))
    words = json.loads(json.dumps(re.findall(r"\w+", tree)))
    difflib.SequenceMatcher(None, words[:1500], sorted(words[:1500])).ratio()'
}

build_templates() {
	[[ -e templates ]] || c++ -O2 -g -pthread -o templates "$WORKLOADS/templates.cc"
}

make_threads_dwarf() {
	build_templates
	record "$1" -m 2M -e cpu-clock -F 5000 --call-graph dwarf -- ./templates 7
}

make_threads() {
	build_templates
	record "$1" -e cpu-clock -F 5000 -- ./templates 6
}

bench node 60 node --no-inline
bench node-folded 25 node --no-inline --no-children -g folded
bench python-dwarf 25 python --no-inline
bench threads-dwarf 12 threads_dwarf --no-inline

bench python-inline 25 python
bench threads-inline 15 threads_dwarf
bench srcline 8 threads -s srcline
bench node-inline 100 node
