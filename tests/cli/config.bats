# The settings of ~/.perfconfig and PERF_CONFIG.
load helpers
load views

setup() {
	isolate
	ln -s "$BATS_FILE_TMPDIR/root" .
	mkrecording <<-EOF
		event name=cpu-clock fields=+chain
		$(program 1 app)
		sample ip=$LEAF period=60 chain=USER,$LEAF,$WORK,$MAIN
		sample ip=$LEAF period=10 chain=USER,$LEAF,$MAIN
		sample ip=$COPY period=30 chain=USER,$COPY,$MAIN
	EOF
}

# configure LINES...
configure() {
	printf '%s\n' "$@" >.perfconfig
}

@test "the report's settings are defaults, which options override" {
	configure "[report]" "children = false" "sort_order = dso" "percent-limit = 50" "[call-graph]" "print-type = none"
	report_like_perf --symfs root -g none
	assert_rows <<<"70.00% app"
	like_perf -g none -s +sym --percent-limit 0 "70.00% app [.] leaf;30.00% libc.so [.] copy"
	like_perf -g none --children "100.00% 70.00% app"
	unlike_perf "70.00% app"
}

@test "the call graph's settings" {
	configure "[report]" "children = no" "[call-graph]" "print-type = folded" "order = caller" "threshold = 20"
	like_perf -s dso "70.00% app;60.00% main;work;leaf;30.00% libc.so;30.00% main;copy"
	configure "[report]" "children = off" "[call-graph]" "print-type = folded" "sort-key = address" "print-limit = 1"
	unlike_perf -s dso -d app -t , "70.00% ,app;60.00% leaf +16,work +16,main +16"
}

@test "hist.percentage" {
	configure "[hist]" "percentage = relative"
	like_perf --no-children -g none -s sym -d libc.so "100.00% [.] copy"
}

@test "report.group and report.skip-empty" {
	mkrecording <<<$'event name=a\nevent name=b\ngroup name=pair\ncomm name=solo\nsample'
	configure "[report]" "skip-empty = 0"
	like_perf -s comm "100.00% 0.00% solo"
	configure "[report]" "skip-empty = 0" "group = false"
	like_perf -s comm "100.00% solo"
}

@test "report.group = false changes nothing for events that were recorded apart" {
	mkrecording <<<$'event name=a\nevent name=b\ncomm name=solo\nsample'
	configure "[report]" "group = false"
	like_perf -s comm "100.00% solo"
	assert_contains "$output" "of event 'a'"
}

@test "a broken file does not stand in the way of --help" {
	configure "[report"
	report --help
	assert_contains "$output" "Usage:"
}

@test "a configured cache need not exist, and /dev/null is none" {
	local folder
	printf '%s\n' "event name=e" sample | mkrecording
	for folder in /dev/null "$PWD/later"; do
		configure "[buildid]" "dir = $folder"
		report
	done
	report --buildid-dir /dev/null
	refused "cannot read the build-id cache" --buildid-dir later
}

@test "buildid.dir is the cache, for every command" {
	local id=00112233445566778899aabbccddeeff00112233
	mkdir -p "my cache/.build-id/00/${id:2}"
	echo '.text; .type kept,%function; kept: .skip 64; .size kept,64' |
		cc -x assembler -shared -nostdlib -Wl,-Ttext=0x1000,-z,max-page-size=4096,--build-id=0x$id \
			-o "my cache/.build-id/00/${id:2}/elf" -
	mkrecording <<-EOF
		event name=e
		mmap2 start=0x1000 offset=0x1000 name=/gone build_id=$id
		sample ip=0x1010
	EOF
	configure "[buildid]" "dir = $PWD/my cache"
	report -F sym
	assert_rows <<<"[.] kept"
	report script -F ip,sym
	assert_rows <<<"1010 kept"
	report -F sym --symfs root
	refute_contains "$output" kept
	report -F sym --buildid-dir "my cache" --symfs root
	assert_rows <<<"[.] kept"
}

@test "PERF_CONFIG replaces the standard files, and PERF_CONFIG_NOGLOBAL drops the user's" {
	configure "[report]" "sort_order = comm" "children = false"
	printf '[report]\nsort_order = dso\n' >other
	PERF_CONFIG=other like_perf -g none --percent-limit 50 "100.00% 70.00% app"
	PERF_CONFIG=/dev/null like_perf -g none --percent-limit 80 "100.00% 0.00% app app [.] main"
	PERF_CONFIG_NOGLOBAL=1 like_perf -g none --percent-limit 80 "100.00% 0.00% app app [.] main"
	PERF_CONFIG=absent refused "'absent'"
}

@test "a file reads the same however it was typed and saved" {
	local text
	for text in \
		'\xef\xbb\xbf[report]\r\n\tchildren=false\r\n\tsort_order=dso,sym' \
		'; mine\n[Report] Children = NO # not mine\nsort_order = "dso,"sym ; two\n\n' \
		'[colors]\ntop = red, default\n[annotate "x"]\nflag\n[report]\nchildren =\nsort_order = dso,\\\n  sym\n' \
		'[report]\nchildren\nsort_order = comm\n[report]\nchildren = 0\nsort_order = dso sym\n'; do
		printf '%b' "$text" >.perfconfig
		unlike_perf -g none "70.00% app [.] leaf;30.00% libc.so [.] copy"
		assert_no_notes
	done
}

@test "a line that cannot be understood is refused with its number" {
	configure "[report]" "children = maybe"
	refused ".perfconfig:2: report.children: 'maybe'"
	configure "" "[call-graph]" "order = flat"
	refused ".perfconfig:3: call-graph.order: 'flat'"
	configure "[report]" "sort_order"
	refused "needs a value"
	configure "[report"
	refused ".perfconfig:1: a section"
	configure "[report]" 'sort_order = "dso'
	refused "not closed"
	configure "[report]" "children: false"
	refused "NAME = VALUE"
	printf '\xff\xfe[\0r\0' >.perfconfig
	refused UTF-8
}

@test "a misspelt setting gets a note" {
	configure "[report]" "sort-order = dso" "queue-size = 1000"
	report --symfs root
	assert_equal "$stderr" "maps-report: note: $HOME/.perfconfig: there is no setting 'report.sort-order'"
}

@test "another user's file is not read" {
	configure "[report"
	chown 12345 .perfconfig || skip "files cannot be given away"
	report --symfs root
	assert_contains "$stderr" "belongs to another user"
}

@test "a configured limit or order does not thin out an export" {
	configure "[report]" "percent-limit = 35" "sort_order = dso"
	report --symfs root --format folded
	assert_contains "$output" "app;main;copy 30"
	report --symfs root --format folded --percent-limit 35
	refute_contains "$output" copy
}
