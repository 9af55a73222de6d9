# The command line, exit statuses, and behaviour on a terminal.
load helpers

setup() {
	isolate
	mkrecording <<<$'event name=e fields=-cpu\ncomm name=solo\nsample'
}

# on_terminal COMMAND: sets $output to what the terminal showed.
on_terminal() {
	require_command script
	output=$(TERM=xterm SHELL=/bin/sh script -qec "$1" /dev/null </dev/null)
}

@test "--help lists options and keys, and --version gives a number" {
	report --help
	assert_contains "$output" "--percent-limit"
	assert_contains "$output" "comm_nodigit"
	report --version
	[[ $output =~ ^maps-report\ [0-9]+\.[0-9]+ ]]
}

@test "long options can be abbreviated" {
	report --inp perf.data --fields=comm --stdio
	assert_rows <<<solo
}

@test "a bad option or value is refused by name" {
	refused nonsense --nonsense
	refused --gtk --gtk
	refused bogus -s comm,bogus
	refused bogus -F bogus
	refused second first second
	refused sort --sort
	refused "'.'" -t .
	refused wide -w wide
	refused soon --time soon
	refused 3-1 -C 3-1
	refused lots --percent-limit lots
	refused sideways --percentage sideways
	refused jobs -j 0
	refused absent -c file://absent
}

@test "an ambiguous abbreviation lists what it could mean" {
	refused "ambiguous: --percent-limit, --percentage, --percent-type" --perc=1
}

@test "a recording or a command in the place of the symbol filter is pointed out" {
	refused "put -i before it" perf.data
	refused "put -i before it" annotate perf.data
	refused "'script' goes before the options" -i perf.data script
	report report script
	assert_contains "$stderr" "--symbol-filter matches no sample"
}

@test "an option that would have no effect is refused" {
	refused "needs --threads" --pretty raw
	refused "name an .html file" -o flame.svg
	refused "--comms=solo cannot go with" --tasks -c solo
	refused "--time=1,2 cannot go with" --stats --time 1,2
	refused "--event cannot go with" --stats --event e
	refused "--show-nr-samples cannot go with" --stats -n
	refused "--branch-stack cannot go with" --tasks -b
	report --stats --stdio --no-children --skip-empty
	refused "--sort cannot go with" -D -s comm
	refused "--header-only shows nothing else" --header-only --stats
	refused "which take no -n" --total-cycles -n
}

@test "each help fits in 100 columns" {
	local command
	for command in report annotate diff script; do
		report "$command" --help
		assert_equal "$(awk 'length > 100' <<<"$output")" ""
	done
}

@test "an option that needs what was not recorded says how to record it" {
	refused "--sample-cpu" -C 0
	refused "record with -g" -g graph
}

@test "output that cannot be written is an error" {
	run -2 sh -c '"$MAPS_REPORT" -i perf.data >/dev/full'
	assert_contains "$output" "No space left"
}

@test "a reader that leaves early is no error" {
	mkrecording <<<$'event name=e\nsample ip=rand(999999) times=20000'
	"$MAPS_REPORT" -q -i perf.data 2>errors | head -n 1 >/dev/null
	assert_equal "${PIPESTATUS[0]}$(<errors)" 0
}

@test "--timing gives the passes and the peak memory on stderr" {
	report --timing -F comm
	assert_rows <<<solo
	assert_contains "$stderr" read
	assert_contains "$stderr" peak
}

@test "a terminal gets colour and the pager" {
	PAGER="sed s/^/paged:/" on_terminal "'$MAPS_REPORT'"
	assert_contains "$output" $'paged:  \e[31m 100.00%'
}

@test "PERF_PAGER goes before PAGER, and NO_COLOR turns colour off" {
	NO_COLOR=1 PERF_PAGER="sed s/^/first:/" PAGER=false on_terminal "'$MAPS_REPORT'"
	assert_contains "$output" "first:   100.00%"
}

@test "no pager is started for a file or a pipe" {
	PAGER="touch paged" report
	[[ ! -e paged ]]
}

@test "a slow input shows progress on a terminal, and only there" {
	mkrecording <<<$'layout pipe\nevent name=e\nsample times=100000'
	local slowly="{ head -c 9999 perf.data; sleep 2.5; tail -c +10000 perf.data; } | '$MAPS_REPORT'"
	on_terminal "$slowly >report.txt"
	assert_contains "$output" "Reading"
	refute_contains "$(sh -c "$slowly" 2>&1)" "Reading"
}

@test "a pager that cannot be run is an error" {
	PAGER=no-such-pager on_terminal "'$MAPS_REPORT'; echo status \$?"
	assert_contains "$output" "status 2"
}

@test "a dump of an endless pipe ends with its reader" {
	mkrecording <<<$'layout pipe\nevent name=e\nrepeat 100\nsample times=100\nround\nend'
	mkrecording start <<<$'layout pipe\nevent name=e'
	tail -c +$(($(wc -c <start) + 1)) perf.data >rounds
	{ cat start && while cat rounds; do :; done; } | timeout 60 "$MAPS_REPORT" -D -i - | head -1
	assert_equal "${PIPESTATUS[1]}" 0
}

@test "a signal leaves no half-written file" {
	mkrecording <<<$'layout pipe\nevent name=e\nsample times=100000'
	mkdir out
	mkfifo fifo
	"$MAPS_REPORT" -D -i fifo -o out/dump 3>&- &
	exec 5>fifo
	cat perf.data >&5
	[[ $(ls -A out) ]]
	kill $!
	wait $! || true
	assert_equal "$(ls -A out)" ""
}
