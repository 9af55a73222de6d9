# A recording, and the files that it names, may come from anyone.
load helpers
load names

@test "a path that is no stored file is not read, whatever it is named as" {
	mkdir -p root/tmp root/folder
	mkfifo root/fifo root/tmp/perf-1.map root/jit-1.dump root/module.ko
	ln -s /dev/zero root/device
	ln -s /proc/self/status root/status
	mkrecording <<-END
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=8 clockid=1
		header hostname=$(uname -n)
		mmap2 start=0x1000 name=/fifo
		mmap2 start=0x2000 name=/folder
		mmap2 start=0x3000 name=/device
		mmap2 start=0x4000 name=/status
		mmap2 start=0x5000 name=//anon
		mmap2 start=0x6000 name=/jit-1.dump
		mmap2 start=0x7000 name=/module.ko mode=kernel
		repeat 6
		sample ip=0x1000*(i+1) chain=USER regs=8:0x1000*(i+1) stack=0
		end
		sample ip=0x7000 mode=kernel chain=KERNEL regs=8:0 stack=0
	END
	run -0 timeout 20 "$MAPS_REPORT" -i perf.data --symfs root -q --no-children -g none -s dso,sym,srcline
	assert_contains "$output" "14.29%  fifo"
	run -0 timeout 20 "$MAPS_REPORT" script -i perf.data --symfs root
}

@test "a binary that is empty, or inflates to nothing, is unreadable" {
	for packer in cat gzip; do
		"$packer" </dev/null >program
		sample_file "$PWD/program" "" 0
		assert_unnamed unreadable
	done
}

@test "an unwind table that names a huge register is read in little memory" {
	[[ $(uname -m) == x86_64 ]] || skip "this is not x86-64"
	type -P time >/dev/null || skip "GNU time is not installed"
	cc -shared -nostdlib -xassembler - -o program <<-END
		.type hot, @function; .type caller, @function
		hot: .cfi_startproc; .cfi_undefined 120000000; nop; ret; .cfi_endproc; .size hot, 2
		caller: call hot; ret; .size caller, 6
	END
	local hot=0x10000+$(($(offset_of program hot)))
	mkrecording <<-END
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=8
		mmap2 start=0x10000 size=0x10000 name=$PWD/program
		sample ip=$hot chain=USER regs=7:0x7000,8:$hot stack=$hot+7
	END
	run -0 command time -f %M -o peak "$MAPS_REPORT" -i perf.data -q -s sym -g none
	assert_contains "$output" caller
	(($(<peak) < 500000))
}

@test "there may be more binaries than file descriptors" {
	build_named
	for i in {0..59}; do ln program "copy$i"; done
	mkrecording <<-END
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=8
		repeat 60
		mmap2 start=0x100000*(i+1) size=0x10000 name=$PWD/copy{i}
		sample ip=0x100000*(i+1)+$(offset_of program hot) chain=USER regs=8:0x100000*(i+1)+$(offset_of program hot) stack=0
		end
	END
	run -0 prlimit --nofile=24 "$MAPS_REPORT" -i perf.data -j2 -q --no-children -g none -s dso,sym,srcline
	assert_equal "$(grep -c 'hot .*named.c:' <<<"$output")" 60
}

@test "a FIFO in a directory of recordings is not opened" {
	mkrecording <<<$'layout directory\nevent name=e\npart\nsample'
	mkfifo perf.data/data.1
	report_exits 3 -F sample
	assert_rows <<<1
	assert_contains "$stderr" "data.1' is not a regular file"
	rm perf.data/data
	mkfifo perf.data/data
	report_exits 2
}

@test "no name puts a control character in any output" {
	# ESC, BEL, a carriage return, DEL, and the one-character form of ESC [ in UTF-8 and as a byte.
	local evil='\x1b[2J\x07\x0d.\x7f\xc2\x9b\x9b' arguments
	build_named
	objcopy --redefine-sym "hot=$(printf "hot%b" "$evil")" program "$(printf "program%b" "$evil")"
	mkrecording <<-END
		event name=a$evil fields=+chain,+cgroup,+addr,+data_src,+weight,+branches
		event name=b$evil fields=+chain,+cgroup,+addr,+data_src,+weight,+branches
		group name=$evil
		header hostname=$(uname -n) version=$evil cpudesc=$evil cpuid=$evil osrelease=$evil cmdline=a$evil
		comm name=$evil
		cgroup cgroup=1 name=$evil
		ksymbol start=0x900000 size=0x100 name=$evil
		build_id name=/absent$evil build_id=0102
		mmap2 start=0x10000 size=0x10000 name=$PWD/program$evil
		mmap2 start=0x20000 name=/absent$evil
		repeat 2
		sample event=i ip=0x10000+$(offset_of program hot) chain=USER,0x10000+$(offset_of program hot),0x20000 cgroup=1 addr=0x20000 branches=0x20000:0x10000+$(offset_of program hot)
		sample event=i ip=0x900000 mode=kernel
		sample event=i ip=0x20000
		end
	END
	cp perf.data "$(printf "copy%b" "$evil")"
	while read -ra arguments; do
		"$MAPS_REPORT" "${arguments[@]}" </dev/null &>printed || fail "${arguments[*]}" "$(<printed)"
		[[ -s printed ]]
		! LC_ALL=C grep -aP '[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r.|(?<![\xc3-\xf4]|[\x80-\xbf])\xc2?\x9b' printed ||
			fail "printed by: ${arguments[*]}"
	done <<-END
		report -v --header -I -i $(echo copy*)
		-H --no-group
		-s pid,tgid,comm_nodigit,cgroup,symoff,addr,srcline,parent -p . -g folded,address
		-t , -g flat
		-b -s dso_from,symbol_to,addr_to
		--mem-mode
		--branch-history
		--group-unnamed=dso
		--stats
		--mmaps
		-D
		--format json
		--format csv
		--format folded
		--format html
		script --header -F +addr,+brstacksym,+srcline,+symoff
		annotate --top 1
		annotate --top 1 --json
		diff perf.data $(echo copy*)
		diff perf.data $(echo copy*) --format json
		diff perf.data $(echo copy*) --format markdown
	END
}
