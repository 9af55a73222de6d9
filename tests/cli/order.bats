# Threads and mappings over time, and the order in which records take effect.
load helpers

build() {
	cat <(echo "event name=e") - | mkrecording
}

# assert_resolved FIELDS <ROWS: the rows go by period, which tells the samples apart.
assert_resolved() {
	report_like_perf -F "period,$1"
	assert_rows
}

@test "a comm renames one thread from then on, but a first name reaches back" {
	build <<-EOF
		sample period=8
		comm name=one
		fork tid=2
		comm name=two
		sample period=4
		sample tid=2 period=2
		sample pid=9 period=1
	EOF
	assert_resolved comm <<<$'10 one\n4 two\n1 :9'
	assert_resolved pid <<<$'12 1:two\n2 2:one\n1 9::9'
}

@test "thread 0 is swapper" {
	build <<<"sample pid=0"
	assert_resolved comm <<<"1 swapper"
}

@test "a new process copies its parent's mappings, and a new thread shares them" {
	build <<-EOF
		comm name=p
		mmap2 start=0x1000 name=/before
		fork pid=2 ppid=1
		fork pid=1 tid=3
		fork pid=4 ppid=1 synthesized
		mmap2 start=0x1000 name=/after
		mmap2 pid=2 start=0x5000 name=/child
		sample pid=2 ip=0x1000 period=4
		sample pid=1 tid=3 ip=0x1000 period=3
		sample pid=4 ip=0x1000 period=2
		sample pid=1 ip=0x5000 period=1
	EOF
	assert_resolved pid,dso <<<$'4 2:p before\n3 3:p after\n2 4:p [unknown]\n1 1:p [unknown]'
}

@test "a sample after its thread's exit keeps its name and mappings" {
	build <<<$'comm name=p\nmmap2 start=0x1000 name=/a\nexit\nsample ip=0x1000'
	assert_resolved comm,dso <<<"1 p a"
}

@test "an exec changes the name, and the mappings that follow it win" {
	build <<-EOF
		comm name=old
		mmap2 start=0x1000 name=/old
		sample ip=0x1000 period=2
		comm name=new exec
		mmap2 start=0x1000 name=/new
		sample ip=0x1000
	EOF
	assert_resolved comm,dso <<<$'2 old old\n1 new new'
}

@test "an exec drops the old mappings" {
	build <<<$'mmap2 start=0x1000 name=/old\ncomm name=new exec\nmmap2 start=0x9000 name=/new\nsample ip=0x1000'
	report -F dso
	assert_rows <<<"[unknown]"
}

@test "executable memfd and named anonymous memory is generated code" {
	build <<-EOF
		mmap2 pid=4000000 start=0x1000 name="/memfd:jit (deleted)"
		mmap2 pid=4000000 start=0x2000 name=[anon:code]
		sample pid=4000000 ip=0x1000
		sample pid=4000000 ip=0x2000
	EOF
	report -F sample,dso
	assert_rows <<<"2 [JIT] tid 4000000"
}

@test "a module may be compressed with zstd" {
	build <<-EOF
		default mode=kernel
		mmap pid=-1 start=0xffffffffa0000000 name=/lib/modules/1/xfs.ko.zst
		sample ip=0xffffffffa0000010
	EOF
	report -F dso
	assert_rows <<<"[xfs]"
}

@test "a reused pid is a new process" {
	build <<-EOF
		comm name=mom
		comm pid=5 name=old
		mmap2 pid=5 start=0x1000 name=/a
		sample pid=5 ip=0x1000 period=2
		exit pid=5
		fork pid=5 ppid=1
		sample pid=5 ip=0x1000
	EOF
	assert_resolved comm,dso <<<$'2 old a\n1 mom [unknown]'
}

@test "a mapping splits the one under it, whose pieces keep their offsets" {
	build <<-EOF
		sample ip=0x2000 period=6
		mmap start=0x1000 size=0x3000 offset=0x10000 name=/under
		sample ip=0x2000 period=5
		mmap start=0x2000 size=0x1000 offset=0x500 name=/over
		sample ip=0x1fff period=4
		sample ip=0x2000 period=3
		sample ip=0x3000 period=2
		sample ip=0x4000 period=1
	EOF
	assert_resolved dso,sym <<-EOF
		6 [unknown] [.] 0x0000000000002000
		5 under [.] 0x0000000000011000
		4 under [.] 0x0000000000010fff
		3 over [.] 0x0000000000000500
		2 under [.] 0x0000000000012000
		1 [unknown] [.] 0x0000000000004000
	EOF
}

@test "the kernel, its modules and BPF programs are shared by all threads" {
	mkdir empty
	build <<-EOF
		default mode=kernel pid=-1
		mmap start=0xffffffff81000000 size=0x1000000 offset=0xffffffff81000000 name=[kernel.kallsyms]_text
		mmap start=0xffffffffa0000000 name=/lib/modules/1/kernel/snd-hda.ko.xz
		mmap start=0xffffffffa0010000 name=[by_name]
		ksymbol start=0xffffffffc0000000 size=0x100 name=bpf_prog_1_x
		sample pid=1 ip=0xffffffff81000010 period=5
		sample pid=2 ip=0xffffffffa0000010 period=4
		sample pid=3 ip=0xffffffffa0010010 period=3
		sample pid=4 ip=0xffffffffc0000010 period=2
		ksymbol start=0xffffffffc0000000 size=0x100 name=bpf_prog_1_x remove
		sample pid=4 ip=0xffffffffc0000010 period=1
	EOF
	report_like_perf --symfs empty -F period,dso
	assert_rows <<<$'5 [kernel.kallsyms]\n4 [snd_hda]\n3 [by_name]\n2 bpf_prog_1_x\n1 [unknown]'
	report --symfs empty -F period,sym
	assert_contains "$(rows)" "2 [k] bpf_prog_1_x"
}

@test "records act in time order, across one round mark" {
	build <<-EOF
		comm name=one time=1
		round
		sample time=30 period=2
		round
		comm name=two time=20
		sample time=10
	EOF
	assert_resolved comm <<<$'2 two\n1 one'
}

@test "a record that comes two rounds late changes nothing already done" {
	build <<-EOF
		comm name=one time=1
		sample time=30 period=2
		round
		sample time=40
		round
		comm name=two time=20
	EOF
	assert_resolved comm <<<$'2 one\n1 two'
}

@test "equal times keep the order of the input" {
	build <<<$'default time=5\ncomm name=one\nsample period=2\ncomm name=two\nsample'
	assert_resolved comm <<<$'2 one\n1 two'
}

@test "an untimed record acts before all that is still waiting" {
	build <<<$'sample ip=0x1000 time=5\nmmap2 start=0x1000 name=/a time=0'
	assert_resolved dso <<<"1 a"
}

@test "mappings that are listed after the samples count from the kernel's record of them, or of an exec" {
	build <<-EOF
		sample pid=7 ip=0x1000 time=10 period=1
		sample pid=7 ip=0x2000 time=10 period=2
		mmap2 pid=7 start=0x2000 name=/loaded time=20
		sample pid=7 ip=0x2000 time=30 period=4
		sample pid=8 ip=0x1000 time=10 period=8
		comm pid=8 name=new exec time=20
		sample pid=8 ip=0x1000 time=30 period=16
		round
		mmap2 pid=7 start=0x1000 name=/kept time=0
		mmap2 pid=7 start=0x2000 name=/loaded time=0
		mmap2 pid=8 start=0x1000 name=/new time=0
	EOF
	report -F period,dso
	assert_rows <<<$'16 new\n10 [unknown]\n4 loaded\n1 kept'
}

@test "without times on other records, a file acts in the order it is written" {
	mkrecording <<-EOF
		event name=e flags=-sample_id_all
		comm name=one
		sample time=50 period=2
		comm name=two
		sample time=10
	EOF
	assert_resolved comm <<<$'2 one\n1 two'
}

@test "random histories with ties, late and untimed records and reused ids resolve as in perf" {
	require_reference_perf
	for seed in {1..12}; do
		mkrecording <<-EOF
			layout $( ((seed % 2)) && echo file || echo pipe)
			event name=e
			seed value=$seed
			default pid=1+rand(5) time=(1+i*20+rand(70))*((rand(20)+19)/20)
			repeat 12
				repeat 4
					comm name=c{rand(9)} times=rand(2)
					mmap2 start=0x1000*(1+rand(8)) size=0x1000*(1+rand(3)) name=/d{rand(9)} times=rand(3)
					fork pid=3+rand(3) ppid=1+rand(2) times=rand(4)/3
					exit times=rand(4)/3
					sample ip=0x1000+rand(0xa000) period=1+rand(1000000) times=rand(8)
				end
				round times=rand(3)
			end
		EOF
		assert_same_as_perf -n -s comm,pid,dso,sym || fail "seed $seed"
	done
}
