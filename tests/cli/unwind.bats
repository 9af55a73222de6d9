#!/usr/bin/env bats
# Whole stacks from programs whose calls are known, however they were built.

# shellcheck disable=SC2154 # bats sets output and stderr.

load helpers
load names

CHAIN='_start * main run realigned recurse recurse recurse sorter * compare raiser * handler ticker leaf'

require_x86() {
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 machine"
}

# Each distinct stack, outermost first, after its number of samples.
stacks() {
	report -q --no-children --no-inline -s comm -g folded,0,caller,count "$@"
	grep '^[0-9]' <<<"$output"
}

# assert_known_chain DEEPEST STRAYS: with each run of other functions as `*`, every stack is a
# beginning of CHAIN, and some reach DEEPEST. At most STRAYS percent lie outside the program.
assert_known_chain() {
	stacks >stacks.txt
	awk -v chain="$CHAIN" -v deepest="$1" -v allowed="$2" '
		BEGIN { split(chain, names); for (i in names) ours[names[i]] }
		{
			count = $1
			total += count
			depth = split(substr($0, length(count) + 2), frames, ";")
			stack = ""
			for (i = 1; i <= depth; i++)
				if (frames[i] in ours)
					stack = stack frames[i] " "
				else if (stack !~ /\* $/)
					stack = stack "* "
			if (stack == "* ") {
				strays += count
				next
			}
			sub(/\* $/, "", stack)
			reached += stack ~ " " deepest " $"
			if (index(chain " ", stack) != 1) {
				print "wrong: " $0
				wrong = 1
			}
		}
		END {
			print total " samples, " strays + 0 " outside the program, " reached " deep stacks"
			exit wrong || !reached || strays * 100 > total * allowed
		}' stacks.txt
}

# check_recorded COMPILER-FLAGS...
check_recorded() {
	echo "built with $*"
	gcc -o program "$@" "$WORKLOADS/known_chain.c"
	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,16384 ./program 60 2000
	assert_known_chain leaf 10
}

check_linker() {
	require_command "ld.$1"
	local kind
	for kind in -pie -no-pie -static; do
		check_recorded -fuse-ld="$1" $kind -O0
		check_recorded -fuse-ld="$1" $kind -O2
	done
}

@test "programs linked by bfd unwind to _start" {
	check_linker bfd
}

@test "programs linked by lld unwind to _start" {
	check_linker lld
}

@test "programs linked by mold unwind to _start" {
	check_linker mold
}

@test "a recording that has lost the name of its processor is unwound all the same" {
	check_recorded -O2 -Wl,--build-id
	report --format folded --no-inline
	local whole=$output
	truncate -s $(($(od -An -tu8 -j40 -N16 perf.data | sed 's/\([0-9]\) /\1+/'))) perf.data
	report_exits 3 --format folded --no-inline
	assert_equal "$(grep -a ';main;run;.*;leaf ' <<<"$output")" "$(grep -a ';main;run;.*;leaf ' <<<"$whole")"
	assert_contains "$output" ";main;run;"
}

@test ".debug_frame serves, also from a separate and compressed file" {
	gcc -O2 -g -fno-asynchronous-unwind-tables -o program "$WORKLOADS/known_chain.c"
	objcopy --only-keep-debug --compress-debug-sections program program.debug
	objcopy --strip-debug --add-gnu-debuglink=program.debug program
	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,16384 ./program 60 2000
	assert_known_chain leaf 10
	check_recorded -O2 -g -fno-asynchronous-unwind-tables
}

@test ".eh_frame serves without its index, and without section headers" {
	require_command llvm-objcopy
	check_recorded -O2 -Wl,--build-id,--no-eh-frame-hdr
	check_recorded -O2 -Wl,--build-id
	local entry
	entry=$(id_path .debug "$(build_id_of program)")
	mkdir "$entry"
	objcopy --only-keep-debug program "$entry/debug"
	llvm-objcopy --strip-sections program
	assert_known_chain leaf 10
}

@test "the stack is whole at every instruction, PLTs and lazy binding included" {
	require_x86
	require_command ld.lld ld.mold
	local linker
	for linker in bfd lld mold; do
		echo "$linker"
		gcc -O2 -fuse-ld=$linker -Wl,-z,lazy -o program "$WORKLOADS"/{known_chain,self_sampler}.c
		./program 0 1 | mkrecording
		assert_known_chain raiser 0.1
	done
}

# sample_aarch64 COMPILER-FLAGS...
sample_aarch64() {
	require_command aarch64-linux-gnu-gcc qemu-aarch64
	echo "built with $*"
	aarch64-linux-gnu-gcc -o program -Wl,-z,now "$@" "$WORKLOADS"/{known_chain,self_sampler}.c
	local libc
	libc=$(realpath "$(aarch64-linux-gnu-gcc -print-file-name=libc.so.6)")
	qemu-aarch64 -L "${libc%/lib/*}" ./program 20000 "${SPINS:-3000}" | mkrecording
}

@test "AArch64 code unwinds to _start" {
	sample_aarch64 -O0 -static
	assert_known_chain leaf 2
	sample_aarch64 -O2 -fomit-frame-pointer
	assert_known_chain leaf 2
}

@test "AArch64 return addresses lose their signatures" {
	sample_aarch64 -O2 -mbranch-protection=pac-ret+leaf
	assert_known_chain leaf 2
}

# Its tables are wrong throughout.
@test "the lazy resolver of glibc for AArch64 is crossed" {
	SPINS=0 QEMU_SET_ENV=LD_BIND_NOT=1 sample_aarch64 -O2 -Wl,-z,lazy
	# The loader is stripped: these are the resolver and two functions below it.
	assert_equal "$(stacks | grep -E '(;0x[0-9a-f]+){3}' | grep -o ' [^;]*' | sort -u)" " _start"
}

@test "the stack is whole at each instruction of that resolver" {
	require_command aarch64-linux-gnu-gcc
	printf '%s\n' ".type _start, %function; .type outer, %function; .globl _start" \
		"_start: .cfi_startproc; .cfi_undefined x30; bl outer; nop; .cfi_endproc" \
		"outer: .cfi_startproc; stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16" \
		".cfi_offset x30, -8; blr x0; nop; .cfi_endproc" >program.s
	aarch64-linux-gnu-gcc -nostdlib -static program.s -o program
	local loader start to_start to_outer
	loader=$(realpath "$(aarch64-linux-gnu-gcc -print-file-name=ld-linux-aarch64.so.1)")
	to_start=0x400000+$(offset_of program _start)+4
	to_outer=0x400000+$(offset_of program outer)+8
	start=$(aarch64-linux-gnu-objdump -d "$loader" | awk '/stp.x8, x9, .sp, #-208.!/ { print $1 }')
	[[ $start ]] || skip "this glibc has another resolver"
	start=0x800000+$(file_offsets "$loader" "0x${start%:}")-4

	# at INSTRUCTION LINK-REGISTER PUSHED
	at() {
		echo "sample ip=$start+4*($1) regs=30:$2,31:0x10000,32:$start+4*($1) stack=${3}0,$to_start"
	}
	mkrecording <<-END
		header arch=aarch64
		event fields=+chain,+regs,+stack regs_mask=0x1ffffffff
		mmap2 start=0x400000 size=0x100000 name=$PWD/program
		mmap2 start=0x800000 size=0x100000 name=$loader
		$(at 0 "$to_outer" "0,$to_outer,")
		$(at 1 "$to_outer" "0,$to_outer,")
		repeat 26
		$(at 2+i 1 "zeros:216,$to_outer,")
		end
		$(at 28 1 "0,$to_outer,")
		$(at 29 "$to_outer" "")
	END
	assert_equal "$(stacks | grep -c '^1 _start;outer;0x[0-9a-f]*$')" 30
}

@test "an AArch64 function without a frame record gets its caller from the link register" {
	FRAME_POINTERS=1 sample_aarch64 -O2 -static
	stacks >stacks.txt
	assert_equal "$(grep -o '[^;]*;[^;]*;leaf$' stacks.txt | sort -u)" "handler;ticker;leaf"
	refute_contains "$(<stacks.txt)" "ticker;ticker"
}

@test "a default Rust build unwinds to _start" {
	require_command rustc
	RUSTUP_HOME=${RUSTUP_HOME:-$(getent passwd "$UID" | cut -d: -f6)/.rustup} \
		rustc -O -o program "$WORKLOADS/known_chain.rs"
	record -N -e cpu-clock:u -c 500000 --call-graph dwarf ./program
	stacks | grep 'inner$' >stacks.txt
	[[ $(<stacks.txt) =~ ^[0-9]+\ _start\;[^$'\n']*::main\;known_chain::outer\;known_chain::middle\;known_chain::inner$ ]] ||
		fail "$(<stacks.txt)"
}

@test "a Go stack ends where the runtime switched stacks, whatever lies beyond" {
	require_x86
	require_command go
	printf 'package main\n//go:noinline\nfunc hot() { println() }\nfunc main() { hot() }\n' >a.go
	GOCACHE=$BUILD/go-cache go build -o program a.go
	local name ip stale
	stale=0x400000+$(offset_of program main.main)+1
	for name in main.hot runtime.mcall; do
		ip=0x400000+$(offset_of program $name)
		echo "sample ip=$ip regs=7:0x10000,8:$ip stack=$stale,zeros:64"
	done >samples
	mkrecording <<-END
		event fields=+chain,+regs,+stack regs_mask=0xff01ff
		mmap2 start=0x400000 size=0x400000 name=$PWD/program
		$(<samples)
	END
	assert_equal "$(stacks | sort)" $'1 main.main;main.hot\n1 runtime.mcall'

	strip --preserve-dates program
	assert_equal "$(stacks | sort)" $'1 main.main;main.hot\n1 runtime.mcall'
}

@test "Go's own table gives each instruction the caller that its .debug_frame gives" {
	require_command go llvm-objdump
	printf '%s\n' 'package main' '//go:noinline' 'func tiny(x int) int { return x * 3 }' '//go:noinline' \
		'func hot(x int) int { var a [40]int; a[x] = tiny(x); println(a[3]); return a[2] }' \
		'func main() { hot(1) }' >a.go
	local target arch sp pc mask expected
	for target in "amd64 x86_64 7 8 0xff01ff" "arm64 aarch64 31 32 0x1ffffffff"; do
		read -r GOARCH arch sp pc mask <<<"$target"
		GOARCH=$GOARCH GOCACHE=$BUILD/go-cache go build -o program a.go
		# Each word of the stack, and the link register, returns to an address of its own.
		local main=$((0x400000 + $(offset_of program main.main))) addresses offset link=""
		[[ $arch == x86_64 ]] || link=,30:$((main + 4))
		mapfile -t addresses < <(llvm-objdump -d --disassemble-symbols=main.hot,main.tiny program |
			awk -F: '/^ *[0-9a-f]+:/ && !/int3|udf/ { sub(/ */, "0x", $1); print $1 }')
		{
			echo "header arch=$arch"
			echo "event fields=+chain,+regs,+stack regs_mask=$mask"
			echo "mmap2 start=0x400000 size=0x400000 name=$PWD/program"
			for offset in $(file_offsets program "${addresses[@]}"); do
				echo "sample ip=0x400000+$offset regs=$sp:0x10000,$pc:0x400000+$offset$link" \
					"stack=$(seq -s, $((main + 8)) 4 $((main + 300)))"
			done
		} | mkrecording
		report script -F ip --no-inline --max-stack 2
		expected=$output
		assert_equal "$(rows | wc -l)" $((2 * ${#addresses[@]}))
		overwrite program .gopclntab 0 '\0\0\0\0'
		report script --symfs / -F ip --no-inline --max-stack 2
		assert_output <<<"$expected"
	done
}

@test "a coroutine's stack is whole where makecontext began it" {
	require_x86
	printf '%s\n' ".type body, @function; .type finish, @function; .globl _start; _start:" \
		"body: .cfi_startproc; ret; .cfi_endproc; .size body, 1; .skip 15" \
		"finish: .cfi_startproc; ret; .cfi_endproc; .size finish, 1" >program.s
	gcc -nostdlib -static program.s -o program
	local ip
	ip=0x400000+$(offset_of program body)
	mkrecording <<-END
		event fields=+chain,+regs,+stack regs_mask=0xff01ff
		mmap2 start=0x400000 size=0x10000 name=$PWD/program
		sample ip=$ip regs=6:1,7:0x10000,8:$ip stack=$ip+16,$ip+1
	END
	assert_equal "$(stacks)" "1 finish;body"
	report
	assert_no_notes
}

@test "generated code is crossed by its frame pointer and named from its map file" {
	require_x86
	require_recording
	gcc -O2 -o program "$WORKLOADS/generated_code.c"
	local pid
	pid=$(record -o perf.data -N -e cpu-clock:u -c 500000 --call-graph dwarf ./program)
	stacks | grep 'spin$' >stacks.txt
	rm "/tmp/perf-$pid.map"
	[[ $(<stacks.txt) =~ ^[0-9]+\ _start\;[^$'\n']*\;main\;generated\;spin$ ]] || fail "$(<stacks.txt)"
}

@test "a call that ends a function is credited to it in a frame-pointer chain" {
	gcc -O0 -o program "$WORKLOADS/known_chain.c"
	record -N -e cpu-clock:u -c 200000 -g ./program 40 20000
	assert_equal "$(stacks | grep -o '[^; ]*;run;realigned;recurse' | sort -u)" "main;run;realigned;recurse"
}

@test "graphs of a fresh recording are perf's" {
	gcc -O2 -fno-omit-frame-pointer -o program "$WORKLOADS/known_chain.c"
	record -e cpu-clock:u -c 200000 -g ./program 40 20000
	assert_same_as_perf --no-inline --no-children -S recurse --max-stack 3
	# perf loses the callers of a `ret` that follows the popping of a frame pointer.
	gcc -O2 -fomit-frame-pointer -o program "$WORKLOADS/known_chain.c"
	record -e cpu-clock:u -c 200000 --call-graph dwarf ./program 40 20000
	assert_same_as_perf --no-inline --no-children -S recurse --max-stack 5
}

# sample_assembly INSTRUCTIONS: a sample at its start, with a frame pointer of zero.
sample_assembly() {
	printf '.skip 256\n.globl f\nf: %s\n' "$1" | cc -shared -nostdlib -Wl,-e0 -x assembler - -o library
	local ip=0x100000+$(($(offset_of library f)))
	mkrecording <<-END
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=32
		mmap2 start=0x100000 size=0x10000 name=$PWD/library
		sample ip=$ip chain=USER regs=6:0,7:0x7000,8:$ip stack=5,5,5,5
	END
}

@test "stacks that end early for want of a true table are reported" {
	require_x86
	sample_assembly ".cfi_startproc; nop; .cfi_endproc"
	report
	assert_contains "$stderr" "100.0% of stacks end early, at something that is no frame"
	sample_assembly nop
	report
	assert_contains "$stderr" "100.0% of stacks end early, most often in $PWD/library, where the file or usable unwind tables are missing"
}

@test "a library that lies within generated code is unwound by its own tables" {
	require_x86
	printf '.globl f\nf: .cfi_startproc; call f; call f; ret; .cfi_endproc\n' |
		cc -shared -nostdlib -x assembler - -o library
	local f=0x200000+$(($(offset_of library f)))
	mkrecording <<-END
		event name=e fields=+chain,+regs,+stack regs_mask=0xff0fff stack_size=32
		mmap2 start=0x100000 size=0x400000 name=//anon
		mmap2 start=0x200000 size=0x10000 name=$PWD/library
		sample ip=0x100010 chain=USER regs=6:0x7000,7:0x7000,8:0x100010 stack=1,$f+5,$f+10,0
	END
	report script -F ip,sym
	assert_equal "$(grep -c ' f$' <<<"$output")" 2
}

@test "stacks that the kernel stopped copying at an untouched page are reported" {
	gcc -O1 -x c -o program - <<-END
		__attribute__((noinline)) void spin(volatile char *byte) { for (int i = 0; i < 1e8; i++) ++*byte; }
		int main(void) { char mostly_unused[1 << 20]; spin(mostly_unused); }
	END
	record -N -e cpu-clock:u --call-graph dwarf,16384 ./program
	report
	assert_contains "$stderr" "the kernel stopped copying"
}

@test "stacks cut by the size of the copy are reported, with the remedy" {
	gcc -O2 -o program "$WORKLOADS/known_chain.c"
	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,64 ./program 40 2000
	report
	# A few samples may fall in the loader's first frame, or on a stack that cannot be read.
	[[ $stderr =~ \ (100|9[0-9])\.[0-9]%\ of\ stacks\ are\ deeper ]] || fail "$stderr"
	assert_contains "$stderr" "record with --call-graph dwarf,"

	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,16384 ./program 40 2000
	report
	refute_contains "$stderr" "--call-graph"
}

@test "no caller is lost after a realigned frame has popped its frame pointer" {
	[[ $(uname -m) == x86_64 ]] || skip "needs an x86-64 machine"
	cc -x assembler -shared -nostdlib -Wl,-Ttext=0x1000,-z,max-page-size=4096 -o lib.so - <<-'EOF'
		.macro function name
		.balign 16
		.type \name,@function
		.size \name,16
		\name: .cfi_startproc
		.endm
		function realigned
		.cfi_escape 0x10,6,2,0x76,0 # gcc's rule: rbp is saved where rbp points
		ret
		.cfi_endproc
		.irp name,inner,middle,outer
		function \name
		.cfi_def_cfa rbp,16
		.cfi_offset rbp,-16
		call *%rax
		ret
		.cfi_endproc
		.endr
	EOF
	mkrecording <<-EOF
		event name=e fields=+chain,regs,stack regs_mask=0xff0fff
		mmap2 start=0x1000 offset=0x1000 name=/lib.so
		sample ip=0x1000 regs=6:0x7008,7:0x7000,8:0x1000 stack=0x1012,0x7018,0x1022,0x7028,0x1032,0,0
	EOF
	report --symfs . -q --no-children -s comm -g folded,0,caller,count
	assert_contains "$output" "1 outer;middle;inner;realigned"
}
