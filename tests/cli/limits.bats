# Large and absurd input, and a system that has little to give.
load helpers
load names

# limited ULIMIT-OPTIONS STATUS ARGUMENTS...: as report_exits, in ten seconds of CPU time.
limited() {
	! grep -q '__[at]san_init' "$MAPS_REPORT" || skip "a sanitizer needs more than that"
	printf '#!/bin/bash\nulimit -t 10 %s\nexec %q "$@"\n' "$1" "$MAPS_REPORT" >limited
	chmod +x limited
	MAPS_REPORT=./limited report_exits "${@:2}"
}

CAP='-v 4194304'

# assert_peak MEGABYTES: of a run with --timing.
assert_peak() {
	local peak
	peak=$(awk '/^peak memory/ { print int($3) }' <<<"$stderr")
	((peak > 0 && peak <= $1)) || fail "$peak MB at the peak"
}

@test "an ordinary report fits in 4 GiB of addresses on any number of threads" {
	mkrecording <<<$'event name=e fields=+chain\nsample ip=1 chain=USER,1,rand(5000),7 times=200000'
	for jobs in 16 256; do
		limited "$CAP" 0 -j $jobs -F sample,comm --no-children -g none
		assert_rows <<<"200000 :1"
	done
}

@test "running out of memory or descriptors is a message" {
	mkrecording <<<$'event name=e\nmmap2 size=0x100000 name=/a\nsample ip=rand(0x100000) times=900000'
	limited '-v 50000' 2 -j1
	assert_contains "$stderr" "out of memory"
	build_named
	sample_hot
	limited '-n 4' 2 -j1 3>&- 4>&-
	assert_contains "$stderr" "out of file descriptors"
}

@test "a directory may have more files than the soft limit on descriptors" {
	mkrecording <<<$'layout directory\nevent name=e\ncomm name=x\nrepeat 100\npart\nsample\nend'
	limited '-S -n 30' 0 -F sample
	assert_rows <<<100
	limited '-n 30' 2
	assert_contains "$stderr" "Too many open files"
}

@test "too many events are refused" {
	mkrecording <<<$'event name=e'
	# The list of events is said to have 65,536 entries of 144 bytes, and the file has room for them.
	printf '\0\0\220' | dd of=perf.data bs=1 seek=32 conv=notrunc status=none
	printf '\0%.0s' {1..32} | dd of=perf.data bs=1 seek=72 conv=notrunc status=none
	truncate -s 10M perf.data
	limited "$CAP" 2
	assert_contains "$stderr" "more than 65535 events"
}

@test "data that inflates without end is cut off" {
	require_command zstd
	mkrecording <<<$'layout pipe\nevent name=e\nsample times=3'
	head -c 64M /dev/zero | zstd >zeros
	{ zstd <perf.data && yes zeros | head -1000 | xargs cat; } >bomb
	limited "$CAP" 3 -F sample -i bomb
	assert_rows <<<3
	assert_contains "$stderr" "inflates further than any recording"
}

@test "records may lie beyond the first 4 GiB of a file" {
	mkrecording <<-END
		event name=far
		sample ip=0x10 times=20000
	END
	# A copy after a hole, with the fifth byte of the records' offset raised to lead there.
	dd if=perf.data of=perf.data count="$(wc -c <perf.data)" iflag=count_bytes \
		seek=$((1 << 32)) oflag=seek_bytes conv=notrunc status=none
	printf '\1' | dd of=perf.data bs=1 seek=44 conv=notrunc status=none
	report -F sample,addr
	assert_contains "$output" "of event 'far'"
	assert_rows <<<"20000 0x10"
}

@test "memory does not grow with the length of a pipe" {
	mkrecording <<<$'layout pipe\nevent name=e'
	mv perf.data start
	mkrecording <<<$'layout pipe\nevent name=e\nrepeat 10\nsample ip=rand(99) times=10000\nround\nend'
	tail -c 5600080 perf.data >rounds
	limited "$CAP" 0 -j2 -F sample --timing -i <(cat start && yes rounds | head -50 | xargs cat)
	assert_rows <<<5000000
	assert_peak 50
}

@test "a long line of processes, each forked from the last, costs no more than their number" {
	mkrecording <<-END
		event name=e
		mmap2 start=0x1000 name=/first
		repeat 100000
		fork pid=2+i ppid=1+i
		mmap2 pid=2+i start=0x2000+i*0x1000 name=/later
		sample pid=2+i ip=0x1000
		sample pid=2+i ip=0x2000+rand(i+1)*0x1000
		round
		end
	END
	limited "$CAP" 0 -j2 -F sample,dso --timing
	assert_rows <<<$'100000 first\n100000 later'
	assert_peak 200
}

@test "thousands of libraries take little memory and few descriptors" {
	build_named
	mkdir lib
	seq -f 'lib/%g' 0 1999 | xargs -n 500 sh -c 'tee "$@" <program >/dev/null' tee
	mkrecording <<-END
		event name=e
		header hostname=$(uname -n)
		repeat 2000
		mmap2 start=0x100000*(i+1) size=0x100000 name=$PWD/lib/{i}
		sample ip=0x100000*(i+1)+$(offset_of program hot)
		end
	END
	limited "$CAP -n 20" 0 -j2 -s dso,sym --timing
	assert_equal "$(names | uniq -c | xargs)" "2000 hot"
	assert_peak 45
}

@test "a graph that branches at each of thousands of levels needs no large ulimit -s" {
	awk 'BEGIN {
		print "event name=e fields=+chain"
		for (i = 0; i < 1200; i++)
			print "sample ip=7 chain=USER,7" (chain = chain ",5")
	}' | mkrecording
	for mode in graph fractal folded; do
		limited "$CAP -S -s 64" 0 -j2 -s comm --no-children -g $mode,0,caller -o $mode.txt
		assert_equal "$(grep -c '0x7$' $mode.txt)" 1200
	done
}

@test "a binary that shrinks while it is in use is a message" {
	seq -f 'void f%g(void) {}' 2000 | "${CC:-cc}" -x c -shared -o program -
	truncate -s +16M program # the names of a small file are copied
	mkrecording <<-END
		event name=e
		header hostname=$(uname -n)
		mmap2 start=0x100000 size=0x100000 name=$PWD/program
		sample ip=0x100000+$(offset_of program f1) times=50000
		round times=2
		sample ip=0x100000+$(offset_of program f1999)
	END
	# The full pipe holds the program up before it has looked at the second name.
	{ "$MAPS_REPORT" script -j1 -i perf.data 2>notes || echo $? >status; } |
		{ read -r _ && : >program && cat >/dev/null; }
	assert_equal "$(<status)" 2
	grep -q "shrank" notes
}
