# Public recordings from other machines and versions of perf, against the rows perf gives them.
load helpers

setup() {
	isolate
	require_corpus
	mkdir empty
	PLAIN=(--symfs empty --no-children -g none --no-group --no-branch-stack --no-itrace)
}

# The last report in the columns of expected.tsv: event, comm, DSO, samples and period.
tabulated() {
	awk -F '\t' -v OFS='\t' '
		/^# Samples: / { event = $0; sub(/^[^\047]*\047/, "", event); sub(/\047$/, "", event) }
		/^#/ || !NF { next }
		{ for (i = 1; i <= NF; i++) gsub(/^ +| +$/, "", $i); print event, $3, $4, $1, $2 }
	' <<<"$output" | sort
}

# hiperf's file names its event, but in a section that perf does not reach.
# Two of simpleperf's have all modules at address 0, and perf credits the last with a kernel sample.
expected_rows() {
	awk -F '\t' -v OFS='\t' -v name="$1" '
		$1 == "hiperf-arm64-dwarf.data" { $3 = "hw-cpu-cycles" }
		$1 ~ /^simpleperf-x86-/ && $5 == "[pata_acpi]" { $5 = "[kernel.kallsyms]" }
		$1 == name { print $3, $4, $5, $6, $7 }
	' "$CORPUS/expected.tsv" | sort
}

@test "every recording gives its expected rows" {
	local name wrong=()
	for name in $(tail -n +2 "$CORPUS/expected.tsv" | cut -f1 | sort -u); do
		report -i "$CORPUS/$name" -f "${PLAIN[@]}" -t $'\t' -F sample,period,comm,dso &&
			assert_equal "$(tabulated)" "$(expected_rows "$name")" ||
			wrong+=("$name")
	done
	assert_equal "${wrong[*]}" ""
}

@test "a recording for which perf prints nothing gives rows, or says what it holds" {
	local file
	for file in "$CORPUS"/*.data; do
		! grep -qF "${file##*/}" "$CORPUS/expected.tsv" || continue
		run --separate-stderr "$MAPS_REPORT" -i "$file" -f "${PLAIN[@]}" -s comm,dso
		[[ $status == 0 && $(rows) || $status == 2 && $stderr == *"has no samples: it holds"* ]] ||
			fail "$file: exit $status" "$stderr"
	done
}

@test "the whole page is perf's" {
	local name
	for name in quipper-{singleprocess-3.4,i686-3.4,armv7-3.4,hybrid-5.15,lost-samples-4.4} \
		quipper-{remmap-3.2,forkexit-3.8,pipe-target-3.4} lpd-{sleep-zstd2-6.16,arm64-zstd-6.5}; do
		assert_same_as_perf -i "$CORPUS/$name.data" -f "${PLAIN[@]}" -n -s pid,dso,sym
	done
}

# Folded stacks on stdin, as the number of samples of each command at each depth.
depths() {
	awk '/%/ { $1 = ""; comm = $0 }
	     /^[0-9]+ / { samples[comm " " gsub(/;/, ";")] += $1 }
	     END { for (key in samples) print key, samples[key] }' | sort
}

# None of their files is here, and perf prints an unnamed frame as it was loaded.
@test "stacks are as deep as perf's" {
	require_reference_perf
	local name options=(-f -q --symfs empty --no-branch-stack --no-children -s comm)
	options+=(-g "folded,0,callee,count" -w "8,16")
	for name in aosp-linuxperf-callgraph-4.1 covlizer-lbr-callgraph-6.12 \
		quipper-{callgraph-3.8,raw-callgraph-branch-3.4} \
		simpleperf-{arm64-dex2oat,arm64-jit,arm64-two-functions,x86-callgraph}; do
		report -i "$CORPUS/$name.data" "${options[@]}"
		[[ $(depths <<<"$output") ]] || fail "$name has no stacks"
		assert_equal "$(depths <<<"$output")" \
			"$(perf_report -i "$CORPUS/$name.data" "${options[@]}" | depths)"
	done
}
