#!/usr/bin/env bats
# The reports about a recording itself: header, counts, tasks, maps and records.

load helpers

# same_as_perf ARGUMENTS...: for text that need not have rows.
same_as_perf() {
	report "$@"
	! have_reference_perf || assert_equal "$(comparable <<<"$output")" "$(perf_report "$@")"
}

@test "--stats counts records, and each event's samples and losses" {
	mkrecording <<-EOF
		event name=a fields=+id
		event name=b fields=+id
		event name=idle fields=+id
		comm pid=1 name=app
		sample event=0 times=5
		sample event=1 times=2
		lost_samples event=1 count=9
		lost_samples event=0 count=4 misc=0x8000
	EOF
	same_as_perf --stats
	assert_rows <<-EOF
		Aggregated stats:
		TOTAL events: 10
		COMM events: 1 (10.0%)
		SAMPLE events: 7 (70.0%)
		LOST_SAMPLES events: 2 (20.0%)
		a stats:
		SAMPLE events: 5
		LOST_SAMPLES (BPF) events: 4
		b stats:
		SAMPLE events: 2
		LOST_SAMPLES events: 9
	EOF
	report --stats --no-skip-empty
	assert_contains "$output" "idle stats:"
}

@test "--stats also shows losses that only LOST records tell of, and unknown records" {
	mkrecording <<<$'event name=a\nlost count=7\nrecord type=50 body=u64:1'
	report --stats
	assert_contains "$(rows)" $'UNKNOWN events: 1 (50.0%)\na stats:\nLOST_SAMPLES events: 7'
}

@test "--tasks is a tree by parent and tid, with each task's last name" {
	mkrecording <<-EOF
		event name=a
		comm pid=10 name=sh
		fork pid=30 ppid=10 ptid=10
		fork pid=20 ppid=10 ptid=10
		comm pid=20 name=make exec
		fork pid=20 tid=40 ppid=20 ptid=20
		exit pid=30 ppid=10 ptid=10
	EOF
	same_as_perf --tasks
	assert_output <<-EOF
		#      pid      tid     ppid  comm
		         0        0       -1 |swapper
		        10       10       -1 | sh
		        20       20       10 |  make
		        20       40       20 |   make
		        30       30       10 |  sh
	EOF
}

@test "--tasks lists tasks that are each other's parents" {
	mkrecording <<<$'event name=a\nfork pid=2 ppid=3 ptid=3\nfork pid=3 ppid=2 ptid=2'
	report --tasks
	assert_rows <<<$'0 0 -1 |swapper\n3 3 2 | :3\n2 2 3 | :2'
}

@test "--mmaps shows what is left of each mapping, private or shared, and nothing from before exec" {
	mkrecording <<-EOF
		event name=a
		mmap2 pid=7 start=0x9000 size=0x1000 name=/bin/old inode=1
		comm pid=7 name=app exec
		mmap2 pid=7 start=0x1000 size=0x3000 name=/bin/app inode=5
		record type=10 misc=2 body=u32:7,u32:7,0x2000,0x1000,0,0,6,0,u32:3,u32:1,name:/data,u32:7,u32:7,99
		mmap2 pid=7 start=0x5000 size=0x1000 name=/lib/l.so build_id=abcd
	EOF
	report --mmaps
	assert_rows <<-EOF
		0 0 -1 |swapper
		7 7 -1 | app
		1000-2000 r-xp 00000000 5 /bin/app
		2000-3000 rw-s 00000000 6 /data
		3000-4000 r-xp 00002000 5 /bin/app
		5000-6000 r-xp 00000000 abcd /lib/l.so
	EOF
}

@test "--mmaps starts the vdso at offset 0, whatever an old kernel says" {
	mkrecording <<<$'event name=a\nmmap pid=7 start=0x7fff00000000 size=0x1000 offset=0x7fff00000000 name=[vdso]'
	same_as_perf --mmaps
	assert_contains "$(rows)" "p 00000000 [vdso]"
}

@test "--mmaps names each mapping as reports do, and lists it for every thread of its process" {
	mkrecording <<-EOF
		event name=a
		header arch=x86_64
		fork pid=7 tid=8 ppid=7 ptid=7
		fork pid=7 ppid=1 ptid=1 misc=0x2000
		mmap2 pid=7 start=0x1000 size=0x1000 name=[vdso]
		mmap2 pid=7 start=0x2000 size=0x1000 name=/memfd:code inode=9
		record type=10 misc=2 body=u32:7,u32:7,0x3000,0x1000,0,0,0,0,u32:1,u32:0,name:/no/inode,u32:7,u32:7,99
		record type=10 misc=2 body=u32:7,u32:7,0x4000,0x1000,0,0,6,0,u32:3,u32:1,name:/dev/zero,u32:7,u32:7,99
	EOF
	report --mmaps
	local maps=$'1000-2000 r-xp 00000000 [vdso32]\n2000-3000 r-xp 00000000 0 /tmp/perf-7.map'
	maps+=$'\n3000-4000 r--p 00000000 /no/inode\n4000-5000 rw-s 00000000 0 /dev/zero'
	assert_contains "$(rows)" $'7 7 1 | :7\n'"$maps"$'\n7 8 7 | :8\n'"$maps"
}

@test "--header goes above the report, and -I adds the topology" {
	mkrecording <<-EOF
		event name=a
		header hostname=box cpus=2 sockets=0,1
		sample
	EOF
	same_as_perf --header-only
	assert_contains "$output" "# hostname : box"
	assert_contains "$output" "# CPU_TOPOLOGY info available, use -I to display"
	assert_contains "$output" "# event : name = a, "
	refute_contains "$output" "Overhead"
	same_as_perf --header -I
	assert_contains "$output" "Socket ID 1"
	assert_contains "$output" "100.00%"
	refute_contains "$output" "To display"
	report -I
	assert_contains "$output" "Socket ID 1"
}

@test "the header names PMUs as the recording does, gives the clock's rate, and escapes" {
	mkrecording <<-EOF
		event name=a type=77 config=3
		header hostname=a\x1bb
		feature bit=16 body=u32:1,u32:77,str:uncore
		feature bit=23 body=u64:4
		feature bit=14 body=u32:1000000
		sample
	EOF
	report --header-only -I
	assert_contains "$output" "type = 77 (uncore)"
	assert_contains "$output" "# clockid frequency: 250 MHz"
	assert_contains "$output" '# hostname : a\x1bb'
	assert_contains "$output" "# NUMA_TOPOLOGY info is malformed"
}

@test "the header lists the fields of samples in perf's order, and transactions too" {
	mkrecording <<<$'event name=a fields=ip,identifier,weight,data_src,intr_regs,phys_addr\nsample'
	same_as_perf --header-only
	assert_contains "$output" "sample_type = IP|IDENTIFIER|REGS_INTR|DATA_SRC|WEIGHT|PHYS_ADDR"
	mkrecording <<<$'event name=a fields=ip,transaction\nsample'
	report --header-only
	assert_contains "$output" "sample_type = IP|TRANSACTION"
}

@test "-T sums each thread's counts" {
	mkrecording <<-EOF
		event name=a fields=+id read_format=id
		event name=b fields=+id read_format=id
		sample
		read event=0 pid=1 tid=2 read=100
		read event=1 pid=1 tid=2 read=7
		read event=0 pid=1 tid=3 read=5
		read event=0 pid=1 tid=2 read=11
	EOF
	report -T
	assert_contains "$output" $'# PID  TID    a  b\n    1    2  111  7\n    1    3    5  0'
	report -T --pretty raw
	assert_contains "$output" $'# PID  TID  Name  Raw  Count\n    1    2     a    0    111\n    1    2     b    1      7\n'
}

@test "-T says why it lists no thread of a recording that was made with -s" {
	mkrecording <<<$'event name=a flags=+0x800\nsample'
	report -T
	assert_contains "$output" "100.00%"
	assert_equal "${lines[-1]}" "# PID  TID"
	assert_contains "$stderr" "as a child thread ends"
}

@test "-T without counts, and two inspections at once, are refused" {
	mkrecording <<<$'event name=a\nsample'
	report_exits 2 -T
	assert_contains "$stderr" "record with -s"
	report_exits 2 --stats --tasks
}

@test "-D shows records in the order of time, and --disable-order in that of the input" {
	mkrecording <<-EOF
		event name=a fields=+chain
		comm pid=7 name=app time=1
		sample pid=7 ip=0x1100 time=30 period=3 chain=USER,0x1100
		mmap2 pid=7 start=0x1000 size=0x1000 name=/bin/app time=20
	EOF
	same_as_perf -D
	assert_contains "$output" ".  0000:  03 00 00 00 00 00 38 00 07 00 00 00 07 00 00 00  ......8........."
	assert_contains "$output" "7/7: 0x1100 period: 3 addr: 0
... FP chain: nr:2
.....  0: fffffffffffffe00 (PERF_CONTEXT_USER)
.....  1: 0000000000001100
 ... thread: app:7
 ...... dso: /bin/app"
	assert_equal "$(grep -o 'PERF_RECORD_[A-Z2]*' <<<"$output" | xargs)" \
		"PERF_RECORD_COMM PERF_RECORD_MMAP2 PERF_RECORD_SAMPLE"
	same_as_perf -D --disable-order
	assert_contains "$output" "dso: <not found>"
	assert_equal "$(grep -o 'PERF_RECORD_[A-Z2]*' <<<"$output" | xargs)" \
		"PERF_RECORD_COMM PERF_RECORD_SAMPLE PERF_RECORD_MMAP2"
}

@test "-D reads CPU maps in every encoding and byte order, and updates of events" {
	for order in "" big_endian; do
		mkrecording <<-EOF
			layout file $order
			event name=a
			record type=74 body=u16:0,u16:3,u16:1,u16:2,u16:5
			record type=74 body=u16:0,u16:1,u16:0xffff
			record type=74 body=u16:1,u16:2,u16:4,u32:0x80000001,u32:1
			record type=74 body=u16:1,u16:1,u16:8,u32:0,u64:0xf0
			record type=74 body=u16:2,u8:0,u8:0,u16:3,u16:9
			record type=74 body=u16:0,u16:500
			record type=78 body=0,1,name:Joules
			record type=78 body=1,1,0x3fe0000000000000
			record type=78 body=2,1,name:renamed
			record type=78 body=3,1,u16:2,u8:0,u8:0,u16:0,u16:1
			sample
		EOF
		report -D
		assert_equal "$(sed -n 's/.*CPU_MAP: //p' <<<"$output" | xargs)" \
			"1-2,5 -1 0,31-32 4-7 3-9 malformed"
		assert_equal "$(grep -A1 '^\.\.\. id: ' <<<"$output" | grep -v '^--\| id: ' | xargs)" \
			"... unit: Joules ... scale: 0.500000 ... name: renamed ... 0-1"
		assert_contains "$output" "renamed stats:"
	done
}

@test "-D gives a pipe's true offsets, and the recorded machine's registers" {
	mkrecording <<-EOF
		layout pipe
		event name=a fields=+regs regs_mask=0x180000001
		header arch=aarch64
		sample regs=0:1,31:2,32:3
	EOF
	report -D
	assert_contains "$output" "0x10@perf.data"
	assert_contains "$(rows)" $'x0 0x0000000000000001\n.... sp 0x0000000000000002\n.... pc 0x0000000000000003'
}

@test "-D has perf's marks for a missing CPU, and for the records before a pipe's first event" {
	mkrecording <<<$'layout pipe\nevent name=a fields=+id\nevent name=b fields=+id\nsample'
	report -D
	assert_equal "$(grep -o '.*PERF_RECORD_ATTR' <<<"$output" | cut -d' ' -f1,2 | xargs)" "-1 -1 0 0"
	mkrecording <<<$'event name=a fields=+identifier\nevent name=b fields=identifier,ip,tid,time\nsample event=1 time=5'
	same_as_perf -D
	assert_contains "$output" $'\n4294967295 5 '
}

@test "-D names a pipe's file and a feature without text, and has one object for each sample" {
	mkrecording <<-EOF
		layout pipe
		event name=a fields=+id,read read_format=group,id
		event name=b fields=+id,read read_format=group,id
		record type=80 body=31,u32:0,u32:0
		record type=65 body=0,name:a
		mmap pid=7 start=0x7fff00000000 size=0x1000 name=[vdso]
		sample pid=7 ip=0x7fff00000010 read=5,6
	EOF
	report -D
	assert_contains "$output" "0x10@perf.data "
	assert_contains "$output" "PERF_RECORD_FEATURE, # PMU_CAPS"
	assert_contains "$output" "PERF_RECORD_EVENT_TYPE"
	assert_equal "$(grep 'dso: ' <<<"$output")" " ...... dso: [vdso]"
	assert_contains "$(rows)" $'a stats:\nSAMPLE events: 1'
	refute_contains "$output" "b stats:"
}

@test "-D does not decode hardware traces, and places samples as reports do" {
	mkrecording <<-EOF
		event name=a
		record type=70 body=u32:1,u32:0,6,31
		record type=1 misc=1 body=u32:0xffffffff,u32:0,0,0xffffffffffffffff,0,name:[kernel.kallsyms]_text,u32:0,u32:0,0,0
		sample ip=0xc019b79c mode=kernel
	EOF
	report -D
	assert_contains "$output" $'PERF_RECORD_AUXTRACE_INFO type: 1\n\n'
	assert_contains "$output" "dso: [kernel.kallsyms]"
}

@test "-D is the same on any number of threads, and goes on past damage" {
	mkrecording <<-EOF
		event name=a
		repeat 5
		repeat 3000
		sample pid=1+rand(5) ip=rand(0x1000)
		end
		comm pid=1+i name=t{i}
		round
		end
		record type=9 body=u64:1
		sample ip=0x77777
	EOF
	"$MAPS_REPORT" -i perf.data -D --jobs 1 >one || (($? == 3))
	"$MAPS_REPORT" -i perf.data -D --jobs 4 >four || (($? == 3))
	cmp one four
	assert_equal "$(grep -c 'SAMPLE(IP' one)" 15001
	grep -q 'SAMPLE: malformed' one
}

@test "--disable-order leaves a report without latency" {
	mkrecording <<<$'event name=a flags=+context_switch\nheader cpus=4\nswitch\nsample'
	report
	assert_contains "$output" "Latency"
	report --disable-order
	refute_contains "$output" "Latency"
	report_exits 2 --disable-order --latency
}

@test "public recordings give perf's header, counts, tasks and records" {
	require_corpus
	require_reference_perf
	for name in quipper-group-4.14 quipper-ctxsw-namespaces-4.14 lpd-sleep-zstd2-6.16 quipper-hybrid-5.15; do
		for option in --stats --tasks -D; do
			same_as_perf -i "$CORPUS/$name.data" "$option"
		done
	done
	same_as_perf -i "$CORPUS/lpd-sleep-6.16.data" --header-only -I
}
