# Keys, columns and filters, on one small recording whose every number is known.
load helpers

setup_file() {
	isolate
	mkdir root
	printf '%s\n' .text '.type alpha,%function' 'alpha: .zero 64' '.size alpha,64' \
		'.type add,%function' 'add: .zero 32' '.size add,32' \
		'.type _ZN2ns4workEi,%function' '_ZN2ns4workEi: .zero 16' '.size _ZN2ns4workEi,16' |
		cc -x assembler -shared -nostdlib -Wl,-Ttext=0x1000,-z,max-page-size=4096 -o root/lib.so -
	mkrecording <<-EOF
		event name=cpu-clock fields=+cgroup
		header sockets=0,0,1,1
		cgroup cgroup=1 name=/web
		cgroup cgroup=2 name=/batch
		comm pid=10 name=server
		mmap2 pid=10 start=0x401000 size=0x2000 offset=0x1000 name=/lib.so
		fork pid=10 tid=11
		comm pid=10 tid=11 name=pool-12
		fork pid=20 ppid=10
		comm pid=20 name=job
		mmap2 pid=20 start=0x700000 name=/absent
		sample pid=10 ip=0x401004 period=20 cpu=0 cgroup=1 time=1000000000 times=2
		sample pid=10 tid=11 ip=0x401048 period=30 cpu=1 cgroup=1 time=2000000000
		sample pid=20 ip=0x401060 period=17 cpu=2 cgroup=2 time=3500000000
		sample pid=20 ip=0x700010 period=9 cpu=3 cgroup=2 time=4000000000
		sample pid=20 ip=0xffff800000000010 mode=kernel period=4 cpu=3 cgroup=2 time=5000000000
	EOF
}

setup() {
	isolate
	ln -s "$BATS_FILE_TMPDIR"/{root,perf.data} .
}

table() {
	report_like_perf --symfs root "$@"
}

# assert_table ARGUMENTS... ROWS: the rows are separated by semicolons.
assert_table() {
	table "${@:1:$#-1}"
	assert_joined_rows "${!#}"
}

@test "the default page" {
	table
	assert_equal "$(comparable <<<"$output")" "$(
		cat <<-EOF
			# To display the perf.data header info, please use --header/--header-only options.
			#
			#
			# Total Lost Samples: 0
			#
			# Samples: 6  of event 'cpu-clock'
			# Event count (approx.): 100
			#
			# Overhead  Command  Shared Object     Symbol
			# ........  .......  ................  ......................
			#
			    40.00%  server   lib.so            [.] alpha
			    30.00%  pool-12  lib.so            [.] add
			    17.00%  job      lib.so            [.] ns::work(int)
			     9.00%  job      absent            [.] 0x0000000000000010
			     4.00%  job      [unknown]         [k] 0xffff800000000010
		EOF
	)"
}

@test "there is no tip, no trailing blank and no IPC column" {
	table -s symbol,dso
	refute_contains "$output" Tip
	refute_contains "$output" IPC
	refute_contains "$output"$'\n' $' \n'
}

@test "the keys of tasks" {
	assert_table -s comm "40.00% server;30.00% job;30.00% pool-12"
	assert_table -s pid "40.00% 10:server;30.00% 11:pool-12;30.00% 20:job"
	assert_table -s tgid "70.00% 10:server;30.00% 20:job"
	assert_table -s comm_nodigit "40.00% server;30.00% job;30.00% pool-<N>"
	assert_table -s cgroup "70.00% /web;30.00% /batch"
	assert_table -s cpu "40.00% 000;30.00% 001;17.00% 002;13.00% 003"
	assert_table -s socket "70.00% 000;30.00% 001"
}

@test "the keys of code" {
	assert_table -s dso "87.00% lib.so;9.00% absent;4.00% [unknown]"
	assert_table -U -F period,symoff "40 [.] alpha+0x4;30 [.] add+0x8;17 [.] ns::work(int)+0x0"
	assert_table -F period,addr "40 0x401004;30 0x401048;17 0x401060;9 0x700010;4 0xffff800000000010"
	assert_table -F period,symbol_size "40 64;30 32;17 16;13 unknown"
	assert_table -F period,dso_size "87 8192;9 4096;4 unknown"
}

@test "keys match by prefix in any case, and + adds to the default" {
	assert_table -s D,co --percent-limit 35 "40.00% lib.so server"
	assert_table -s +cpu --percent-limit 35 "40.00% server lib.so [.] alpha 000"
	assert_table -F +sample --percent-limit 35 "40.00% 2 server lib.so [.] alpha"
}

@test "with -F and -s, -s orders the rows and adds its keys" {
	assert_table -F comm,period "job 30;pool-12 30;server 40"
	assert_table -F period -s comm "30 job;30 pool-12;40 server"
}

@test "columns for samples, period and CPU mode" {
	assert_table -s tgid -n --show-total-period --show-cpu-utilization \
		"70.00% 0.00% 70.00% 3 70 10:server;30.00% 4.00% 26.00% 3 30 20:job"
}

@test "-t separates columns, and its character in a name becomes a dot" {
	assert_table -s comm -t - "40.00% -server;30.00% -job;30.00% -pool.12"
	table -n -t '::'
	assert_contains "$output" "ns..work(int)"
}

@test "-w cuts keys to their widths" {
	assert_table -s comm,dso -w 10,4,3 --percent-limit 35 "40.00% serv lib"
}

@test "-q leaves only the rows, and cancels -v" {
	table -q -v -s dso
	assert_output <<<$'    87.00%  lib.so\n     9.00%  absent\n     4.00%  [unknown]'
	assert_no_notes
}

@test "-v shows paths, addresses and the source of each name" {
	report --symfs root -v -s dso,sym --percent-limit 35
	assert_equal "$(rows | cut -d' ' -f1-3,5-)" "40.00% /lib.so 0x1004 [.] alpha"
}

@test "--no-demangle" {
	assert_table --no-demangle -U -c job -F period,sym "17 [.] _ZN2ns4workEi"
}

@test "a filter of one name moves its column into the heading" {
	assert_table -c job -s comm,dso "17.00% lib.so;9.00% absent;4.00% [unknown]"
	assert_contains "$output" "# comm: job"
	assert_table -d lib.so -s comm,dso "40.00% server;30.00% pool-12;17.00% job"
	assert_contains "$output" "# dso: lib.so"
	assert_table -S alpha "40.00% server lib.so"
	assert_contains "$output" "# symbol: alpha"
}

@test "filters take lists and files" {
	assert_table -c job,server -s comm "40.00% server;30.00% job"
	printf 'job\npool-12\n' >names
	assert_table -c file://names -s comm "30.00% job;30.00% pool-12"
	assert_table --pid 10 -s pid "40.00% 10:server;30.00% 11:pool-12"
	assert_table --tid 11,20 -s pid "30.00% 11:pool-12;30.00% 20:job"
}

@test "-S finds a name that is made of hex digits" {
	report --symfs root -S add
	assert_rows <<<"30.00% pool-12 lib.so"
}

@test "--symbol-filter matches part of a name, under any keys" {
	assert_table --symbol-filter lph "40.00% server lib.so [.] alpha"
	assert_table work "17.00% job lib.so [.] ns::work(int)"
	report --symfs root --symbol-filter lph -s dso
	assert_rows <<<"40.00% lib.so"
}

@test "--percentage relative leaves filtered samples out of the totals" {
	assert_table -c job,pool-12 -s comm --percentage relative "50.00% job;50.00% pool-12"
	assert_contains "$output" "(approx.): 60"
}

@test "-C, -U and --time drop samples before they are counted" {
	assert_table -C 1,2-3 -s comm "50.00% job;50.00% pool-12"
	assert_table -U -s dso "100.00% lib.so"
	assert_table --time 2,3.5 -F period,comm "30 pool-12;17 job"
	assert_table --time ',1.5 4.5,' -F period,comm "40 server;4 job"
}

@test "a filter that matches nothing is pointed out" {
	report -c nobody
	assert_rows </dev/null
	assert_contains "$stderr" "--comms matches no sample"
}

@test "--stdio-color marks large shares red and notable ones green" {
	report -s dso --stdio-color always
	assert_contains "$output" $'\e[31m  87.00%\e[m'
	assert_contains "$output" $'\e[32m   4.00%\e[m'
	report -s dso --stdio-color auto
	refute_contains "$output" $'\e'
}

@test "the count of samples is abbreviated above 1000" {
	for pair in "1000:1000 " 1001:1K 7999:7K; do
		mkrecording many <<<$'event name=e\n'"sample times=${pair%:*}"
		report_like_perf -i many
		assert_contains "$output" "# Samples: ${pair#*:} of event"
	done
}

@test "a group is one table, unless --no-group splits it" {
	mkrecording two <<-EOF
		event name=a
		event name=b config=2
		group
		sample pid=1 period=3
		sample pid=2
		sample pid=2 event=1 period=7
	EOF
	assert_table -i two -s comm "75.00% 0.00% :1;25.00% 100.00% :2"
	assert_contains "$output" "of events 'anon group { a, b }'"
	assert_table -i two -s comm --no-group "75.00% :1;25.00% :2;100.00% :2"
}

@test "equal offsets in different files stay apart" {
	mkrecording two <<-EOF
		event name=e
		mmap2 start=0x1000 name=/a
		mmap2 start=0x2000 name=/b
		sample ip=0x1010 period=2
		sample ip=0x2010
	EOF
	report -i two -F period,sym
	assert_rows <<<$'2 [.] 0x0000000000000010\n1 [.] 0x0000000000000010'
}

@test "a long name is not cut to the length of a later one" {
	mkrecording long <<<$'event name=e\ncomm name=a-rather-long-1\nsample\ncomm name=x'
	report -i long -F comm
	assert_rows <<<"a-rather-long-1"
}

@test "control characters and invalid UTF-8 in names are escaped" {
	mkrecording odd <<-'EOF'
		event name=e\x1b[2J
		comm name=a\x0ab\xffé
		mmap2 start=0x1000 name=/lib\x1b]0;x\x07
		sample ip=0x1000
	EOF
	report -i odd -F comm,dso,sym
	assert_contains "$(rows)" 'a\x0ab\xffé lib\x1b]0;x\x07'
	assert_contains "$output" 'e\x1b[2J'
	refute_contains "$output$stderr" $'\e'
}

@test "tgid prints a long name whole" {
	mkrecording long <<<$'event name=e\ncomm name=a-rather-long-1\nsample'
	report -i long -F tgid,sample
	assert_rows <<<"1:a-rather-long-1 1"
}

@test "a group whose leader has no samples still shows its members" {
	mkrecording two <<<$'event name=a\nevent name=b config=2\ngroup\nsample event=1 period=7'
	report -i two -F period,comm
	assert_contains "$(rows)" "7 :1"
}

@test "a CPU beyond the recorded count keeps its number" {
	mkrecording far <<<$'event name=e\nheader cpus=2\nsample cpu=5'
	report -i far -F cpu
	assert_rows <<<005
}

@test "--comms tests the name that the row shows" {
	mkrecording early <<<$'event name=e\nsample\ncomm name=late\nsample'
	report -i early -c late -F sample,comm
	assert_rows <<<"2 late"
}

@test "-S finds a function with or without its parameters" {
	for name in "ns::work(int)" ns::work; do
		report --symfs root -S "$name" -s comm
		assert_rows <<<"17.00% job"
	done
}
