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

# Linking one object many times over gives 200 MB of DWARF, of which one unit is sampled.
make_large_dwarf() {
	local copies
	c++ -O2 -g -c -o templates.o "$WORKLOADS/templates.cc"
	copies=$(size -A templates.o | awk '/^\.debug/ { sum += $2 } END { print int(3e8 / sum) }')
	seq "$copies" | sed 's/.*/templates.o/' >objects
	c++ -pthread -fuse-ld=lld -Wl,-z,muldefs -o large_dwarf @objects
	record "$1" -N -e cpu-clock -F 5000 -g -- ./large_dwarf 2
}

# Each function is compiled four ways, so the dump has 100,000. perf reads the map, its quickest way
# to these names: `perf inject` would write a file for each.
make_jitdump() {
	record "$1" -k mono -e cpu-clock -F 5000 -- \
		node --perf-prof --perf-basic-prof --no-logfile-per-isolate --always-sparkplug -e '
for (let i = 0; i < 25000; i++)
	new Function("n", `let x = ${i}; while (n--) x = x * 31 + n | 0; return x`)(i % 100 ? 1 : 2e5)'
}

bench node 60 node --no-inline
bench node-folded 25 node --no-inline --no-children -g folded
bench python-dwarf 25 python --no-inline
bench threads-dwarf 12 threads_dwarf --no-inline

bench python-inline 25 python
bench threads-inline 15 threads_dwarf
bench srcline 8 threads -s srcline
bench node-inline 100 node

bench large-dwarf 8 large_dwarf -s srcline
bench jitdump 20 jitdump
