# A function for each parser. It runs in an empty folder, and leaves there perf.data, the files that
# it names under root/, and inputs to start from under seeds/. See harness.c for the variables.

# shellcheck disable=SC2034 # `run` exports them.

mkrecording() {
	"$TOOLS/mkrecording" "${1:-perf.data}"
}

# fuzz_section NAME: of root/program.
fuzz_section() {
	FUZZ_FILE=root/program
	read -r FUZZ_OFFSET FUZZ_SIZE < <(readelf -SW root/program |
		awk -v name="$1" '{ sub(/.*\] /, "") } $1 == name { print "0x" $4, "0x" $5 }')
	dd if=root/program of=seeds/original skip=$((FUZZ_OFFSET))B count=$((FUZZ_SIZE))B status=none
}

# build COMPILER OPTIONS...: makes root/program, as small as it can be.
build() {
	"$@" -O2 -fPIC -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=64 \
		-Wl,-z,common-page-size=64 -o root/program "$ROOT/tests/fuzz/subject.c"
}

# keep_seed FILE: it takes the input, and its present contents are a seed.
keep_seed() {
	FUZZ_FILE=$1
	cp "$1" "$(mktemp -p seeds)"
}

# fuzz_recording COMMAND...: the seeds are the recordings that the command-line tests build.
fuzz_recording() {
	KEEP_RECORDINGS=$PWD/seeds MAPS_REPORT=/bin/true PERF=none \
		bats "$ROOT"/tests/cli/{reader,order,table,call_graphs,damage,branches,memory,tracepoints,views,script,inspection}.bats &>/dev/null || true
	find seeds -type f -size +8k -delete
	compgen -G "seeds/*" >/dev/null
	FUZZ_FILE=perf.data
	FUZZ_COMMANDS=$(printf -- '%s -i perf.data\n' "$@")
}

target_recording() {
	fuzz_recording report "-T -v -n" "-s pid,cpu,socket,cgroup,symoff,addr,srcline" "-s time,comm --time 10%-90%" \
		"-H -g folded,0 --group" "--latency -g fractal --stitch-lbr" --mem-mode -b --branch-history --total-cycles \
		"-s trace" "annotate main"
}

target_exports() {
	fuzz_recording "--format "{json,csv,folded} "-o out.pb.gz" script "script -F +pid,+misc,+brstacksym" \
		"script -F +addr,+data_src,+weight"
}

target_inspection() {
	fuzz_recording "-D --header -I" --stats --mmaps
}

# One of the files that `perf record --threads` writes, beside another.
target_directory() {
	local packing
	for packing in "" compress; do
		rm -rf perf.data
		mkrecording <<-END
			layout directory
			event name=a fields=+chain
			event name=b config=2
			comm name=shell
			repeat 2
			part
			$packing
			fork pid=2+i ppid=1
			mmap2 pid=2+i start=0x1000 name=/library
			sample pid=2+i ip=0x1010 chain=USER,0x1010,0x1020 times=2
			sample event=1
			lost_samples count=1
			end
		END
		keep_seed perf.data/data.0
	done
	FUZZ_COMMANDS=$'-i perf.data -g none\n-i perf.data --stats'
}

target_tracing_data() {
	local format='name: tick\nID: 5\nformat:\n'
	format+='\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n'
	format+='\tfield:int count;\toffset:4;\tsize:4;\tsigned:1;\n'
	format+='\tfield:char comm[8];\toffset:8;\tsize:8;\tsigned:1;\n'
	format+='\tfield:__data_loc char[] path;\toffset:16;\tsize:4;\tsigned:1;\n\n'
	format+='print fmt: "%d %s %s %s", REC->count / 2, REC->comm, __get_str(path), '
	format+='__print_flags(REC->count, "|", { 1, "A" }, { 2, "B" })\n'
	printf '%b' "$format" >format
	mkrecording <<-END
		event name=test:tick type=2 config=5 fields=+raw
		feature bit=1 body=hex:170844,text:tracing0.6,u8:0,u8:0,u8:8,u32:4096,text:header_page,u8:0,0,text:header_event,u8:0,0,u32:0,u32:1,text:test,u8:0,u32:1,$(wc -c <format),file:format,u32:0,u32:0,0
		repeat 4
		sample raw=u32:5,u32:i,text:comm,u32:0,u32:0x80014,text:/a/path,u8:0
		end
	END
	FUZZ_FILE=perf.data FUZZ_OFFSET=$(grep -abo -m1 tracing0.6 perf.data | cut -d: -f1)
	FUZZ_SIZE=$(($(wc -c <format) + 90))
	dd if=perf.data of=seeds/original skip="${FUZZ_OFFSET}B" count="${FUZZ_SIZE}B" status=none
	FUZZ_COMMANDS=$'-s trace\n-s trace_fields\n-s count,path --raw-trace\nscript'
}

target_kallsyms() {
	printf '%b\n' "ffffffff81000000 T _text" "ffffffff81000100 T first" "ffffffff81000100 t alias" \
		"ffffffff81000180 r constant" "ffffffff81000200 W _ZN2ns3barEi" \
		"ffffffffc0000000 t start\t[module]" "ffffffffc0000100 t stop\t[module]" >list
	mkrecording <<-END
		event name=e
		default mode=kernel
		mmap2 start=0xffffffff81000000 size=0x10000 offset=0xffffffff81000000 name=[kernel.kallsyms]_text build_id=0102
		mmap2 start=0xffffffffc0000000 name=/module.ko
		repeat 9
		sample ip=0xffffffff81000000+i*0x50
		end
		repeat 9
		sample ip=0xffffffffc0000000+i*0x50
		end
	END
	# The cache's copy is taken to be in order, and is searched without being parsed.
	mkdir -p "root/.debug/[kernel.kallsyms]"
	ln -s "$PWD" "root/.debug/[kernel.kallsyms]/0102"
	mv list kallsyms
	keep_seed kallsyms
	# Long enough to be read in parts.
	{ head -1 kallsyms && seq -f "ffffffff81000%03.0f t $(printf 'f%.0s' {1..500})" 10 60 600; } >seeds/long
	FUZZ_COMMANDS=$'-v\n--kallsyms kallsyms --demangle-kernel'
}

sample_generated_code() {
	mkdir root/tmp
	mkrecording <<-END
		event name=e flags=+0x2000000 clockid=1
		header hostname=$(uname -n)
		default pid=7
		mmap2 start=0x10000 size=0x10000 name=//anon
		${1:-}
		repeat 20
		sample time=100+i*10 ip=0x10000+i*8
		end
	END
}

target_perf_map() {
	sample_generated_code
	printf '%s\n' "10000 20 first" "0x10020 0x40 LazyCompile:*second a.js:1" "10010 30 over" >root/tmp/perf-7.map
	keep_seed root/tmp/perf-7.map
	FUZZ_COMMANDS=$'-s sym,symbol_size\n--format json\nscript'
}

# As CPython writes it: a CIE and an FDE.
JIT_FRAMES='\x14\0\0\0\0\0\0\0\x01zR\0\x01\x78\x10\x01\x1b\x0c\x07\x08\x90\x01\0\0'
JIT_FRAMES+='\x14\0\0\0\x1c\0\0\0\xd0\xff\xff\xff\x0b\0\0\0\0\x44\x0e\x10\x46\x0e\x08\0'

target_jitdump() {
	printf %b "$JIT_FRAMES" >frames
	# A recording's bytes are the handiest way to write these: the header, lines, frames, code, and a move.
	mkrecording bytes <<-END
		layout pipe
		event name=e
		bytes body=u32:0x4a695444,u32:1,u32:40,u32:62,u32:0,u32:7,1,0
		bytes body=u32:2,u32:52,90,0x10000,1,0x10004,u32:3,u32:0,text:a.j,u8:0
		bytes body=u32:4,u32:88,90,48,0,0,file:frames
		bytes body=u32:0,u32:96,100,u32:7,u32:7,0x10000,0x10000,32,1,text:_Z3foov,u8:0,zeros:32
		bytes body=u32:1,u32:64,150,u32:7,u32:7,0x10040,0x10000,0x10040,32,1
	END
	tail -c 340 bytes >root/jit-7.dump
	sample_generated_code "mmap2 start=0x90000 name=/jit-7.dump"
	keep_seed root/jit-7.dump
	# V8 marks the header, shifts its lines, and ends each name with its script.
	mkrecording bytes <<-END
		layout pipe
		event name=e
		bytes body=u32:0x4a695444,u32:1,u32:40,u32:62,u32:0xdeadbeef,u32:7,1,0
		bytes body=u32:2,u32:52,90,0x10000,1,0x10044,u32:3,u32:0,text:/aj,u8:0
		bytes body=u32:0,u32:100,100,u32:7,u32:7,0x10000,0x10000,32,1,text:f,u8:32,text:/aj:1:1,zeros:35
	END
	tail -c 192 bytes >seeds/v8
	FUZZ_COMMANDS=$'-s sym,srcline\nannotate foo\nscript'
}

# The unwind table that a jitdump has for a function.
target_jit_frames() {
	printf %b "$JIT_FRAMES" >seeds/original
	FUZZ_PROBE=jit_frames
}

target_names() {
	local name
	# shellcheck disable=SC2016 # The dollars are part of the names.
	for name in _ZN2ns3fooIiEEvT_.isra.0.cold _Z3barv@plt _GLOBAL__I_main \
		'_ZN4core3ptr9$LT$T$GT$17h0123456789abcdefE.llvm.12AB' \
		_RINvCs1234_5crate3fooKo123456789abcdef012_EB2_.cold 'camlList__map_$3e_12' \
		'Ljava/lang/String;find([[ILa/B;Z)V' 'a[0123abcd]::f::h0123456789abcdef [clone .part.1]' \
		'f (.llvm.1) (inlined)' lib.so+0x1f '[lib.so]' 'JS:*f /a/b.js:1:2' py::f:/a/b.py \
		'a.B$$Lambda$1/0x12ab.run'; do
		printf %s "$name" >"$(mktemp -p seeds)"
	done
	FUZZ_PROBE=name
}

target_instructions() {
	local compiler
	for compiler in cc aarch64-linux-gnu-gcc; do
		build "$compiler"
		llvm-objcopy -O binary -j .text root/program "seeds/$compiler"
	done
	FUZZ_PROBE=instructions
}

# Symbols, the linkage table and the GOT, in each class and byte order.
target_elf() {
	local compiler
	for compiler in cc "cc -fcf-protection -Wl,-z,ibtplt" "cc -m32" "cc -s" \
		aarch64-linux-gnu-gcc "aarch64-linux-gnu-gcc -mbig-endian"; do
		# shellcheck disable=SC2086 # It has options.
		build $compiler
		keep_seed root/program
	done
	FUZZ_PROBE=symbols
}

# A stripped program that leads to its symbols by a debuglink, or holds them as MiniDebugInfo.
target_stripped() {
	build cc -Wl,--build-id=none
	objcopy --only-keep-debug root/program root/symbols
	xz --check=none --lzma2=dict=4k <root/symbols >packed
	objcopy -S root/program bare
	objcopy --add-gnu-debuglink=root/symbols bare root/program
	keep_seed root/program
	objcopy --add-section .gnu_debugdata=packed bare root/program
	keep_seed root/program
	cp root/symbols seeds/
	FUZZ_PROBE=symbols
}

# Its DWARF needs relocating, and all of it may be compressed.
target_module() {
	local packer
	cc -O2 -g -c -o module.o "$ROOT/tests/fuzz/subject.c"
	for packer in cat gzip "xz --check=none --lzma2=dict=4k" "zstd --no-check"; do
		$packer <module.o >root/module.ko
		keep_seed root/module.ko
	done
	FUZZ_PROBE=module
}

target_vmlinux() {
	build cc -Wl,-Ttext-segment=0xffffffff81000000 -Wl,--defsym=_text=hot
	keep_seed root/program
	FUZZ_PROBE=kernel
}

target_dwarf() {
	local compiler format
	for compiler in "cc -gdwarf-3" "cc -gdwarf64" "clang -gdwarf-5" cc; do
		# shellcheck disable=SC2086 # It has options.
		build $compiler -g
		keep_seed root/program
	done
	for format in zlib zlib-gnu zstd; do
		objcopy "--compress-debug-sections=$format" root/program "seeds/$format"
	done
	FUZZ_PROBE=lines
}

target_line_program() {
	build cc -gdwarf-4
	fuzz_section .debug_line
	mv seeds/original seeds/version-4
	build cc -gdwarf-5
	fuzz_section .debug_line
	FUZZ_PROBE=lines
}

target_debug_info() {
	build cc -g
	fuzz_section .debug_info
	FUZZ_PROBE=lines
}

# A package of split units. A .dwo file is read in the same way, but has no index.
target_split_dwarf() {
	build clang -gdwarf-5 -gsplit-dwarf -ffunction-sections
	llvm-dwp -e root/program -o root/program.dwp
	keep_seed root/program.dwp
	FUZZ_PROBE=lines
}

# The file that dwz shares between two programs.
target_supplement() {
	build cc -g
	cp root/program twin
	dwz -5 -m root/common -M /common root/program twin
	keep_seed root/common
	FUZZ_PROBE=lines
}

# The entries for the linkage table have a DWARF expression.
target_eh_frame() {
	build cc
	fuzz_section .eh_frame
	FUZZ_PROBE=unwind_rules
}

# All that a rule may come from: the index of .eh_frame, .debug_frame, and the instructions.
target_unwind_rules() {
	local compiler
	for compiler in cc "cc -g1 -gz -fno-asynchronous-unwind-tables" aarch64-linux-gnu-gcc; do
		# shellcheck disable=SC2086 # It has options.
		build $compiler
		keep_seed root/program
	done
	FUZZ_PROBE=unwind_rules
}

# The stack that a sample holds, and its registers.
target_stack_copy() {
	local code
	build cc
	code=0x10000+0x$(readelf -SW root/program | awk '{ sub(/.*\] /, "") } $1 == ".plt" { print $4 }')
	mkrecording <<-END
		layout pipe
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=64
		header arch=x86_64
		mmap2 start=0x10000 size=0x10000 name=/program
		repeat 2
		sample ip=$code chain=USER regs=6:0x7010,7:0x7000,8:$code+i*128 stack=$code+112,0,0x7030,$code+150,0,0,0,0
		end
	END
	# The end of the last sample: the ABI, 20 registers, and the stack between its two sizes.
	FUZZ_FILE=perf.data FUZZ_SIZE=$((8 + 20 * 8 + 8 + 64 + 8))
	FUZZ_OFFSET=$(($(wc -c <perf.data) - FUZZ_SIZE))
	tail -c "$FUZZ_SIZE" perf.data >seeds/original
	FUZZ_COMMANDS='-i perf.data -s sym -g none'
}

target_gopclntab() {
	mkrecording bytes <<-END
		layout pipe
		event name=e
		bytes body=u32:0xfffffff1,u16:0,u8:1,u8:8,2,0,0x500,72,0,0,0,88,text:main.a,u16:0,text:main.b,u16:0
		bytes body=u32:0,u32:24,u32:64,u32:32,u32:256,u32:0,u32:0,u32:0,u32:64,u32:8,zeros:8,u32:72,zeros:52
	END
	tail -c 192 bytes >table
	build cc -s -fno-asynchronous-unwind-tables
	objcopy --add-section .gopclntab=table root/program
	fuzz_section .gopclntab
	FUZZ_PROBE=symbols
}

target_go_frames() {
	target_gopclntab
	FUZZ_PROBE=unwind_rules
}

sample_stacks() {
	mkrecording <<-END
		event name=e fields=+chain
		comm name=shell
		repeat 5
		sample ip=i chain=USER,i,9
		end
	END
}

target_perfconfig() {
	sample_stacks
	printf '%s\n' "[report]" "sort_order = comm,sym # why" "children" 'percent-limit = "0.5"' \
		'[call-graph] ; more' "print-type = folded" "order = callee" "threshold = 1\\" "0" \
		'[hist "x"]' "percentage = relative" >.perfconfig
	keep_seed .perfconfig
	FUZZ_COMMANDS=report
}

target_saved_report() {
	sample_stacks
	cp "$ROOT/tests/data/report-v1.json" seeds/
	"$BUILD/maps-report" -i perf.data -q -o saved.json
	keep_seed saved.json
	FUZZ_COMMANDS=$'diff saved.json perf.data\ndiff saved.json saved.json --format json'
}
