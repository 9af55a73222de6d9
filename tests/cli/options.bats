# Every option and key of perf report either works or is refused by name, and all ours are documented.
load helpers
load views

# Each with what it needs to have an effect on the recording below.
WORKING=(
	"--input perf.data" --verbose --quiet --dump-raw-trace --stats --tasks --mmaps
	"--vmlinux root/app" --ignore-vmlinux "--kallsyms symbols" --force --modules --show-nr-samples
	--threads "--pretty raw -T" --stdio --header --header-only "--sort dso" "--fields dso"
	--show-cpu-utilization --showcpuutilization "--parent main" "--exclude-other -p main"
	"--call-graph flat" --children "--max-stack 1" --inverted "--ignore-callees main" "--dsos app"
	"--comms app" "--pid 1" "--tid 1" "--symbols leaf" "--symbol-filter ea" "--column-widths 12"
	"--field-separator ," --hide-unresolved "--symfs root" "--cpu 0" "--parallelism 1" --show-info
	--show-total-period --group "--group-sort-idx 1 --group" --branch-stack --branch-history
	--demangle --demangle-kernel --mem-mode "--percent-limit 1" "--percentage relative"
	--full-source-path --show-ref-call-graph --stitch-lbr "--socket-filter 0" --hierarchy
	"--stdio-color always" "--time 50%/1" --inline --ns "--time-quantum 1s -s time"
	"--switch-on second" "--switch-off second" "--show-on-off-events --switch-on second"
	"--total-cycles -b" "--disable-order -D" --skip-empty --latency
)
# These ask for a terminal or for tracepoints, and have tests of their own.
DEMANDING=(
	--tui --source --asm-raw "--disassembler-style intel" "--prefix /src" "--prefix-strip 1"
	"--percent-type local-hits" --raw-trace
)
REFUSED=(--gtk --itrace "--objdump x" "--addr2line x" "--addr2line-style x" "--unwind-style x" "--samples 1")

KEYS=(
	overhead latency overhead_sys overhead_us overhead_guest_sys overhead_guest_us overhead_children
	latency_children sample period weight1 weight2 weight3 ins_lat retire_lat p_stage_cyc pid tgid comm
	comm_nodigit dso symbol parent cpu socket srcline srcfile local_weight weight transaction
	symbol_size dso_size cgroup cgroup_id ipc_null time code_page_size local_ins_lat local_p_stage_cyc
	addr local_retire_lat simd symoff parallelism
)
BRANCH_KEYS=(
	dso_from dso_to symbol_from symbol_to mispredict abort in_tx cycles srcline_from srcline_to ipc_lbr
	addr_from addr_to
)
HISTORY_KEYS=(callchain_branch_predicted callchain_branch_abort callchain_branch_cycles)
MEMORY_KEYS=(
	op cache memory snoop dtlb symbol_daddr dso_daddr locked tlb mem dcacheline symbol_iaddr phys_daddr
	data_page_size blocked
)
REFUSED_KEYS=(type typeoff typecln)

setup_file() {
	isolate
	build_program
	echo "ffffffff81000000 T _text" >symbols
	mkrecording <<-EOF
		default fields=+chain,+branches,+addr,+data_src,+weight_struct,+transaction,+cgroup,+phys_addr,+data_page_size,+code_page_size
		default flags=+context_switch branch_type=any read_format=id
		event name=first
		event name=second
		header sockets=0,0
		$(program 1 app)
		repeat 4
		sample event=i%2 ip=$LEAF chain=USER,$LEAF,$MAIN branches=$LEAF:$WORK:2:5,$MAIN:$LEAF-8:2:3 addr=$COPY data_src=0x10268100142 weight=7,8,9
		end
		read read=5
	EOF
}

setup() {
	isolate
	ln -s "$BATS_FILE_TMPDIR"/{root,perf.data,symbols} .
}

# assert_all_listed 'WORDS' LIST...: the list's first words include them all.
assert_all_listed() {
	assert_equal "$(tr -s ' \t' '\n' <<<"$1" | grep . | grep -vxFf <(printf '%s\n' "${@:2}" | cut -d' ' -f1))" ""
}

# Those of the help in $output.
long_options() {
	grep -oE '^  (-., |    )--[a-z0-9-]+' <<<"$output" | grep -o -- '--.*'
}

@test "the lists here have every option and key of perf's" {
	require_reference_perf
	local options keys
	options=$("$PERF" report --list-opts || true)
	keys=$("$PERF" report -h 2>&1 | sed -n '/sort by key(s):/,/^ *-S/p' | sed -e 's/.*key(s)://' -e '$d')
	assert_contains "$options" --hierarchy
	assert_contains "$keys" comm_nodigit
	assert_all_listed "$options" "${WORKING[@]}" "${DEMANDING[@]}" "${REFUSED[@]}"
	assert_all_listed "$keys" trace "${KEYS[@]}" "${BRANCH_KEYS[@]}" "${HISTORY_KEYS[@]}" "${MEMORY_KEYS[@]}" "${REFUSED_KEYS[@]}"
}

@test "perf's short options stand for the same long ones" {
	require_reference_perf
	report --help
	assert_all_listed "$("$PERF" report -h 2>&1 | grep -oE '^ +-., --[a-z-]+' | tr -d ' ')" \
		"$(grep -oE '^ +-., --[a-z-]+' <<<"$output" | tr -d ' ')"
}

@test "each option gives a report" {
	local option words
	for option in "${WORKING[@]}"; do
		read -ra words <<<"$option"
		report --symfs root "${words[@]}"
		[[ $output ]] || fail "$option printed nothing"
	done
}

@test "an option that cannot work here says what it needs" {
	local option words
	for option in "${DEMANDING[@]}"; do
		read -ra words <<<"$option"
		refused "${words[0]}" "${words[@]}"
		refute_contains "$stderr" "unknown"
		refute_contains "$stderr" "not supported"
	done
	refused "record with -e" -s trace
}

@test "the others are refused by name" {
	local option words key
	for option in "${REFUSED[@]}"; do
		read -ra words <<<"$option"
		refused "${words[0]}" "${words[@]}"
		assert_contains "$stderr" "not supported"
	done
	for key in "${REFUSED_KEYS[@]}"; do
		refused "'$key' is not supported" -s "$key"
	done
}

# assert_keys_work MODE-OPTION KEY...
assert_keys_work() {
	local key option
	for key in "${@:2}"; do
		for option in --sort --fields; do
			report --symfs root "$1" "$option" "$key,comm"
			assert_contains "$(rows)" app
		done
	done
}

@test "each key gives rows, in --sort and in --fields" {
	assert_keys_work --stdio "${KEYS[@]}"
	assert_keys_work --branch-stack "${BRANCH_KEYS[@]}"
	assert_keys_work --branch-history "${HISTORY_KEYS[@]}"
	assert_keys_work --mem-mode "${MEMORY_KEYS[@]}"
}

@test "--help has each option and key that works" {
	report --help
	assert_all_listed "$(printf '%s\n' "${WORKING[@]}" "${DEMANDING[@]}" | cut -d' ' -f1)" --showcpuutilization "$(long_options)"
	assert_all_listed "trace ${KEYS[*]} ${BRANCH_KEYS[*]} ${HISTORY_KEYS[*]} ${MEMORY_KEYS[*]}" \
		"$(awk '/^Keys/ { keys = 1 } keys && /^  [a-z]/ { print $1 }' <<<"$output")"
}

@test "the manual has each option and key of each command's help" {
	local commands command
	report --help
	assert_all_listed "$(awk '/^Keys/ { keys = 1 } keys && /^  [a-z]/ { print $1 }' <<<"$output")" \
		"$(sed -n '/^\.Sh KEYS/,/^\.Sh /p' "$ROOT/perf-maps.1" | grep -E '^\.(It )?Cm' | tr ' ' '\n')"
	commands=$(awk '/^Commands/ { on = 1; next } !NF { on = 0 } on { print $1 }' <<<"$output")
	assert_contains "$commands" script
	for command in $commands; do
		report "$command" --help
		assert_all_listed "$(long_options)" "$(grep '^\.It Fl' "$ROOT/perf-maps.1" | grep -oE ' -[a-z0-9-]+' | tr ' ' -)"
	done
}
