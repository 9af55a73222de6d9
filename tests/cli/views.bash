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
	assert_equal "$(rows | paste -sd ';')" "${!#}"
}

# The same where perf is wrong.
unlike_perf() {
	report --symfs root "${@:1:$#-1}"
	assert_equal "$(rows | paste -sd ';')" "${!#}"
}
