# What the tests of groups, views, configuration and script share.
# shellcheck disable=SC2154 # The helpers set output and stderr.
load formats

# A small program under the folder `root`. The lines of `program` map it into a process.
MAIN=0x10010 WORK=0x10110 LEAF=0x10210 COPY=0x20010
export MAIN WORK LEAF COPY

build_program() {
	mkdir root
	library root/app main work leaf
	library root/libc.so copy
}

# program PID NAME
program() {
	echo "comm pid=$1 name=$2"
	echo "mmap2 pid=$1 start=0x10000 size=0x1000 offset=0x1000 name=/app"
	echo "mmap2 pid=$1 start=0x20000 size=0x1000 offset=0x1000 name=/libc.so"
}

# two_programs [FIELDS]: with FIELDS, the samples have stacks.
two_programs() {
	mkrecording <<-EOF
		event name=cpu-clock ${1:-}
		header sockets=0,0,1,1
		$(program 1 server)
		$(program 2 job)
		sample pid=1 cpu=0 time=1000000000 ip=$LEAF period=40 ${1:+chain=USER,$LEAF,$WORK,$MAIN}
		sample pid=1 cpu=1 time=1050000500 ip=$COPY period=30 ${1:+chain=USER,$COPY,$WORK,$MAIN}
		sample pid=1 cpu=2 time=1500000000 ip=$WORK period=10 ${1:+chain=USER,$WORK,$MAIN}
		sample pid=2 cpu=3 time=2000000000 ip=$LEAF period=20 ${1:+chain=USER,$LEAF,$MAIN}
	EOF
}

setup_file() {
	isolate
	build_program
}

setup() {
	isolate
	ln -s "$BATS_FILE_TMPDIR/root" .
}

# like_perf ARGUMENTS... ROWS: as perf prints it, with these rows, which semicolons separate.
like_perf() {
	report_like_perf --symfs root "${@:1:$#-1}"
	assert_joined_rows "${!#}"
}

# The same where perf is wrong.
unlike_perf() {
	report --symfs root "${@:1:$#-1}"
	assert_joined_rows "${!#}"
}
