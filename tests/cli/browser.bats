#!/usr/bin/env bats
# The browser, driven in tmux. Every assertion waits for the screen to satisfy it.

# shellcheck disable=SC2154,SC2016 # bats sets output and stderr; the pane's shell expands commands.

load helpers
load names
load inlined

setup() {
	isolate
	require_command tmux pgrep
	SOCKET=maps-report-$$-$BATS_TEST_NUMBER
	export TMUX_TMPDIR=$BATS_RUN_TMPDIR
}

teardown() {
	[[ ! ${SOCKET:-} ]] || in_tmux kill-server 2>/dev/null || true
}

in_tmux() {
	tmux -u -L "$SOCKET" -f /dev/null "$@"
}

# start COMMAND-LINE: afterwards the pane shows the exit status, and whether the modes are as before.
start() {
	cat >pane <<-END
		trap : INT
		before=\$(stty -g)
		$1
		echo "exit \$?, modes \$([[ \$(stty -g) == "\$before" ]] && echo restored)"
		read -r
	END
	in_tmux new-session -d -x 120 -y "${HEIGHT:-20}" bash pane
}

browse() {
	start "\$MAPS_REPORT --tui $*"
	await shows 'q quit'
}

press() {
	in_tmux send-keys "$@"
}

# curses misses a signal that comes while it draws.
await_idle() {
	await pgrep -r S -s "$(in_tmux display-message -p '#{pane_pid}')" -x "${MAPS_REPORT##*/}" >/dev/null
}

# resize COLUMNS LINES
resize() {
	await_idle
	in_tmux resize-window -x "$1" -y "$2"
}

# answer KEY TEXT
answer() {
	in_tmux send-keys -l "$1$2"
	press Enter
}

screen() {
	in_tmux capture-pane -p "$@"
}

await() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || fail "never true: $*" "$(screen)" || return
		sleep 0.02
	done
}

squeeze() {
	awk 'NF { $1 = $1; print }'
}

shows() {
	[[ $(screen | squeeze) =~ $1 ]]
}

# A message may run over several lines.
says() {
	[[ $(screen | tr -d ' \n') == *"${1// /}"* ]]
}

lacks() {
	! shows "$1"
}

pane_is() {
	[[ $(in_tmux display-message -p "$1") == "$2" ]]
}

# The browser keeps the hidden cursor on the selected line.
selects() {
	local y
	y=$(in_tmux display-message -p '#{cursor_y}')
	[[ $(screen -S "$y" -E "$y" | squeeze) =~ $1 ]]
}

body_is() {
	[[ $(screen | sed '1,2d; $d' | squeeze) == "$1" ]]
}

# await_body <LINES: all between the heading and the status line.
await_body() {
	await body_is "$(squeeze)"
}

await_exit() {
	await shows "exit $1, modes restored"
	await pane_is '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}' '0 1 0'
}

# library NAME FUNCTION...: prints its mapping at $START, where function N starts at 0x100 * N.
library() {
	local name offset
	for name in "${@:2}"; do
		printf '.globl "%s"\n.type "%s", %%function\n"%s": .skip 256\n.size "%s", 256\n' "$name"{,,,}
	done >"$1.s"
	gcc -shared -nostdlib -Wl,--build-id -o "$1" "$1.s"
	offset=$(objdump -h "$1" | awk '$2 == ".text" { print $6 }')
	echo "mmap2 start=${START:-0x400000} size=0x10000 offset=0x$offset name=$PWD/$1" \
		"build_id=$(build_id_of "$1")"
}

# Two threads of `boss` and one of `help`, in two libraries, with a second event.
flat_script() {
	cat <<-END
		event name=cycles fields=+cpu
		event name=faults fields=+cpu
		comm pid=10 tid=10 name=boss
		comm pid=10 tid=11 name=boss
		comm pid=10 tid=12 name=help
		$(library one.so alpha beta) pid=10 tid=10
		$(START=0x500000 library two.so gamma) pid=10 tid=10
		sample pid=10 tid=10 ip=0x400010 period=30 cpu=1
		sample pid=10 tid=11 ip=0x400010 period=10 cpu=2
		sample pid=10 tid=12 ip=0x400110 period=30 cpu=1
		sample pid=10 tid=11 ip=0x500010 period=20 cpu=1
		sample pid=10 tid=12 ip=0x500010 period=10 cpu=2
		sample pid=10 tid=10 ip=0x500010 period=7 event=1
	END
}

FLAT_ROWS='40.00% boss one.so [.] alpha
	30.00% help one.so [.] beta
	20.00% boss two.so [.] gamma
	10.00% help two.so [.] gamma'

# main calls aa and bb, and both call cc; bb also calls itself.
record_stacks() {
	local main=0x400010 aa=0x400110 bb=0x400210 cc=0x400310
	mkrecording <<-END
		event name=cycles fields=+chain
		comm name=p
		$(library lib.so main aa bb cc)
		sample period=50 ip=$cc chain=USER,$cc,$aa,$main
		sample period=30 ip=$cc chain=USER,$cc,$bb,$bb,$bb,$main
		sample period=20 ip=$aa chain=USER,$aa,$main
	END
}

@test "without a usable terminal it says so" {
	flat_script | mkrecording
	report_exits 2 --tui
	assert_equal "$stderr" "maps-report: --tui: standard output is not a terminal"
	start 'TERM=dumb $MAPS_REPORT --tui; TERM=nonesuch $MAPS_REPORT --tui'
	await_exit 2
	shows "'dumb' cannot move its cursor.*'nonesuch' in TERM is unknown"
}

@test "options that would have no effect are refused" {
	flat_script | mkrecording
	for option in --hierarchy '-t,' --header --format=json -gfolded; do
		report_exits 2 --tui "$option"
		assert_contains "$stderr" "--tui cannot go with"
	done
	report_exits 2 --asm-raw
	assert_contains "$stderr" "--asm-raw shapes annotations; add --tui"
	report_exits 2 --tui --samples=3
	assert_contains "$stderr" "--samples is not supported"
	report --tui --stdio
	assert_contains "$output" alpha
}

@test "a plain report does not load ncurses" {
	flat_script | mkrecording
	LD_DEBUG=files report
	assert_contains "$stderr" libelf
	refute_contains "$stderr" ncurses
}

@test "rows, events, zooms and the filter" {
	flat_script | mkrecording
	browse
	await_body <<<"$FLAT_ROWS"
	press Tab
	await_body <<<'100.00% boss two.so [.] gamma'
	await shows "\[2/2\] 1 samples of 'faults'"
	press BTab Down Down d
	await_body <<<$'20.00% boss [.] gamma\n10.00% help [.] gamma'
	press F
	await_body <<<$'66.67% boss [.] gamma\n33.33% help [.] gamma'
	press F Down t
	await_body <<<'10.00% [.] gamma'
	await shows 'dso: two.so, comm: help'
	press Escape
	await_body <<<$'20.00% boss [.] gamma\n10.00% help [.] gamma'
	press Left
	await_body <<<"$FLAT_ROWS"
	await selects '10.00% help'
	press / e t x BSpace Enter
	await_body <<<'30.00% help one.so [.] beta'
	answer / nothing
	press a d + Enter q
	await_body <<<'(no row is left)'
	answer / ''
	answer L 25
	await_body < <(head -2 <<<"$FLAT_ROWS")
	press q
	await_exit 0
}

@test "the menu and the help" {
	flat_script | mkrecording
	browse
	press Enter
	await shows $'a Annotate alpha\nt Zoom into comm boss\nd Zoom into dso one.so'
	press Down Enter
	await_body <<<$'40.00% one.so [.] alpha\n20.00% two.so [.] gamma'
	press Enter
	await shows 'Zoom out of comm boss'
	press t '?'
	await shows "zoom into the row's DSO"
	press q i
	await shows 'event : name = cycles'
	press q
	await_body <<<"$FLAT_ROWS"
}

@test "other sort keys need no recording, also after a pipe" {
	{ echo 'layout pipe'; flat_script; } | mkrecording
	start 'cat perf.data | $MAPS_REPORT --tui'
	await_body <<<"$FLAT_ROWS"
	answer s dso
	await_body <<<$'70.00% one.so\n30.00% two.so'
	press a
	await shows 'rows are not functions'
	press d
	answer s pid
	await_body <<<$'30.00% 10:boss\n30.00% 12:help\n10.00% 11:boss'
	press End t
	answer s +sym
	await_body <<<'10.00% [.] alpha'
	answer s bogus
	await shows "unknown --sort key 'bogus'"
	answer s cpu
	await shows "not counted by 'cpu'; start with --sort \+cpu"
	press q
	await_exit 0
}

@test "a key that was not counted reads a file again, unless it has changed" {
	flat_script | mkrecording
	browse
	press Down t
	answer s cpu
	await_body <<<$'30.00% 001\n10.00% 002'
	answer s time
	await shows 'Time'
	touch -d 2001-01-01 perf.data
	answer s addr
	await shows 'perf.data has changed'
	answer s pid
	await_body <<<'40.00% 12:help'
	press q
	await_exit 0
}

@test "call graphs open, close and turn round" {
	record_stacks
	browse --no-children -s sym
	await_body <<<$'+ 80.00% [.] cc\n+ 20.00% [.] aa'
	press +
	await_body <<-END
		- 80.00% [.] cc
		- 80.00% cc
		+ 50.00% aa
		+ 30.00% bb
		+ 20.00% [.] aa
	END
	press Down Down +
	await shows $'- 50.00% aa\nmain\n\+ 30.00% bb'
	press r
	await shows $'cc\n- 80.00% main\n\+ 50.00% aa'
	press C
	await_body <<<$'+ 80.00% [.] cc\n+ 20.00% [.] aa'
	press e
	await shows $'- 30.00% bb\nbb\nbb\ncc\n\+ 20.00%'
	press e E End
	await shows $'cc\n- 20.00% \[.\] aa\n- 20.00% main\naa'
	await selects '^aa$'
	press S
	await shows '\+ 100.00% 0.00% \[.\] main'
}

@test "without graphs, it says how to get them" {
	record_stacks
	browse -g none
	press +
	await says "start without -g none"
}

@test "the title of a branch recording counts branches" {
	printf '%s\n' "event name=e fields=+branches" "mmap2 start=0x1000 size=0x1000 name=/a" \
		"sample branches=0x1000:0x1010,0x1020:0x1030,1:2" | mkrecording
	browse -b
	await shows "^3 branches of 'e'"
}

@test "callers and callees together count a recursive call once" {
	record_stacks
	browse
	answer / cc
	press b
	await_body <<-END
		30.00% caller lib.so bb
		50.00% caller lib.so aa
		80.00% 80.00% ─────▸ lib.so cc
	END
	press Home Enter
	await_body <<-END
		30.00% caller lib.so main
		30.00% caller lib.so bb
		30.00% 0.00% ─────▸ lib.so bb
		30.00% callee lib.so cc
		30.00% callee lib.so bb
	END
	press q q q
	await_exit 0
}

@test "paging, and a resize" {
	{
		echo 'event name=cycles'
		for i in {1..100}; do echo "sample ip=$((0x1000 + i)) period=$((200 - i))"; done
	} | mkrecording
	HEIGHT=13 browse
	press NPage Space Up
	await shows 'row 20 of 100'
	press End PPage
	await selects '0x0+105a$'
	lacks 1064
	resize 90 40
	await shows $'0x0+1064\n[^\n]*q quit'
	resize 5 2
	press Home
	resize 100 6
	await shows $'0x0+1003\n[^\n]*q quit'
}

@test "wide characters keep columns in line, and long names scroll sideways" {
	mkrecording <<-END
		event name=cycles
		comm tid=1 pid=1 name=日本語
		comm tid=2 pid=1 name=ascii
		$(library lib.so 関数 "long$(printf '_%03d' {1..60})_end") pid=1 tid=1
		sample pid=1 tid=1 ip=0x400010 period=3
		sample pid=1 tid=2 ip=0x400110
	END
	browse
	await shows '関数'
	assert_contains "$(screen)" '日本語     lib.so'
	assert_contains "$(screen)" 'ascii      lib.so'
	lacks _end
	press -N 30 Right
	await shows '25.00% [0-9_]*_060_end'
	press -N 30 '<'
	answer / 関
	await_body <<<'75.00% 日本語 lib.so [.] 関数'
}

has_colour() {
	[[ $(screen -e) == *$'\e[31m'* ]]
}

@test "NO_COLOR is honoured" {
	flat_script | mkrecording
	start '$MAPS_REPORT --tui; NO_COLOR=1 $MAPS_REPORT --tui -s sym'
	await has_colour
	press q
	await shows '30.00% \[.\] gamma'
	run ! has_colour
}

@test "signals restore the terminal" {
	flat_script | mkrecording
	start 'for signal in INT TERM HUP QUIT ABRT; do
		bash -c "echo \$\$ >$signal.pid; ulimit -c 0; exec \$MAPS_REPORT --tui" 2>/dev/null
		echo "exit $?, modes $([[ $(stty -g) == "$before" ]] && echo restored)"
		read -r
	done'
	for signal in INT TERM HUP QUIT ABRT; do
		await shows 'q quit'
		kill -"$signal" "$(<"$signal.pid")"
		await_exit $((128 + $(kill -l "$signal")))
		press Enter
	done
}

@test "suspending gives the terminal back, and fg takes it again" {
	flat_script | mkrecording
	start 'set -m; $MAPS_REPORT --tui
		echo "exit $?, modes $([[ $(stty -g) == "$before" ]] && echo restored)"; read -r; fg'
	await shows 'q quit'
	await_idle
	press C-z
	await_exit 148
	press Enter
	await_body <<<"$FLAT_ROWS"
	await pane_is '#{keypad_cursor_flag}' 1
	press Down
	await selects beta
	press q
	await_exit 0
}

@test "it ends when its terminal goes away, even if it ignores the signal" {
	flat_script | mkrecording
	start 'trap "" HUP; $MAPS_REPORT --tui; echo $? >status'
	await shows 'q quit'
	in_tmux kill-server
	await test -s status
	assert_equal "$(<status)" 0
}

@test "notes and damage are shown, and give the exit status" {
	{ flat_script; echo 'sample pid=10 tid=10 ip=0x400010'; } | mkrecording
	rm two.so
	browse
	await shows '\[[0-9]+ notes?: w\]'
	press w
	await shows 'has no symbol names'
	press Q
	await_exit 0
	shows 'note: .*has no symbol names'
	in_tmux kill-server

	{ echo 'layout pipe'; flat_script; } | mkrecording
	truncate -s -4 perf.data
	SOCKET+=-damaged
	browse
	await shows 'DAMAGED'
	press w
	await shows 'perf.data is damaged at offset'
	press q q
	await_exit 3
}

@test "an annotation opens at the hottest instruction, and its toggles work" {
	build_inlined gcc
	sample_churn
	local start
	start=$(addresses_in churn | head -1)
	HEIGHT=50 browse
	press a
	await selects "^75.00 $(printf %x $((HOT - start))):? "
	await shows '/\* hot \*/'
	await shows 'in scramble, inlined at'
	press Tab f
	await selects "^25.00 ${WARM#0x}:? "
	press Tab s
	await lacks 'inlined at'
	await shows "Percent $(line_of hot) in churn"
	await selects "^75.00 ${HOT#0x}:? "
	press t t
	await selects '^6 '
	lacks '<churn'
	press o
	await shows '<churn[.a-z0-9]*\+0x'
	press S
	await shows '6 \| 6 : [0-9]+ .*/\* hot \*/'
	press q q
	await shows '80.00% program'
}

@test "Enter follows calls, jumps and returns, and jumps are drawn" {
	build_inlined gcc
	sample_churn
	HEIGHT=50 browse
	press Down a s
	answer / '<churn'
	await selects '→ (call|bl)'
	press Enter
	await selects '^75.00'
	press s
	answer / ↑
	await selects '^└── [0-9a-f]+ ↑'
	await shows $'┌─▸ [0-9a-f]+: [^\n]*\n[0-9. ]*│'

	local target
	target=$(screen | awk '/└──/ { print $NF }')
	press Enter
	await selects "^([0-9.]+ )?$target: "
	press BSpace
	await selects '↑'
	answer / ←
	press Enter
	await selects '<churn'
}

@test "the row of an inlined function opens at its own instructions" {
	build_inlined gcc
	local outer inner
	outer=$(file_offsets program "$(address_at churn 'calls scramble')")
	inner=$(file_offsets program "$(address_at churn hot)")
	sample_program 'name=cycles fields=+chain' <<-END
		sample ip=@$outer chain=USER,@$outer period=9
		sample ip=@$inner chain=USER,@$inner period=1
	END
	browse
	answer / scramble
	press a
	await selects '^10.00 '
	press H
	await selects '^90.00 '
}

@test "what cannot be annotated, or has changed, is said" {
	build_inlined gcc
	sample_program <<-END
		sample ip=0x10 period=2
		sample ip=@$(file_offsets program "$(address_at churn hot)")
	END
	touch -d '+1 day' src/inlined.h
	HEIGHT=8 browse
	resize 40 8
	press a
	await says 'cannot annotate: the address is in no known function'
	press Down a
	await says 'inlined.h is newer than the binary'
}

@test "seeded random keys do no harm" {
	build_inlined gcc
	local inner outer i
	inner=$(file_offsets program "$(address_at churn hot)")
	outer=$(offset_of program main)
	sample_program 'name=cycles fields=+chain' 'name=faults fields=+chain' <<-END
		sample ip=@$inner chain=USER,@$inner,@$outer+1 period=9
		sample ip=@$outer chain=USER,@$outer,0x10
		sample ip=0x10 chain=USER,0x10 event=1
	END
	local keys=(Up Down Down Down Left Right NPage PPage Home End Tab BTab Enter Escape BSpace
		a b c C d e E f F H j n o p r S t w +) typed=()
	RANDOM=7
	for i in {1..600}; do
		typed+=("${keys[RANDOM % ${#keys[@]}]}")
		# In the menu, Enter could choose to quit.
		[[ ${typed[-1]} != Enter ]] || typed+=(Home Enter C-u Escape)
	done
	browse
	for ((i = 0; i < ${#typed[@]}; i += 100)); do
		press "${typed[@]:i:100}"
	done
	press Escape Q
	await_exit 0
}
