#!/usr/bin/env bats
# Whole stacks from programs whose calls are known, however they were built.

# shellcheck disable=SC2154 # bats sets output and stderr.

load helpers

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

@test ".debug_frame serves, also from a separate and compressed file" {
	gcc -O2 -g -fno-asynchronous-unwind-tables -o program "$WORKLOADS/known_chain.c"
	objcopy --only-keep-debug --compress-debug-sections program program.debug
	objcopy --strip-debug --add-gnu-debuglink=program.debug program
	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,16384 ./program 60 2000
	assert_known_chain leaf 10
	check_recorded -O2 -g -fno-asynchronous-unwind-tables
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

# Its tables are wrong throughout, and beyond mending at its first and last instructions.
@test "the lazy resolver of glibc for AArch64 is crossed" {
	SPINS=0 QEMU_SET_ENV=LD_BIND_NOT=1 sample_aarch64 -O2 -Wl,-z,lazy
	# The loader is stripped: these are the resolver and two functions below it.
	assert_equal "$(stacks | grep -E '(;0x[0-9a-f]+){3}' | grep -o ' [^;]*' | sort -u)" " _start"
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

@test "generated code is crossed by its frame pointer and named from its map file" {
	require_x86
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
	record -e cpu-clock:u -c 200000 --call-graph dwarf ./program 40 20000
	assert_same_as_perf --no-inline --no-children -S recurse --max-stack 5
}

@test "stacks cut by the size of the copy are reported, with the remedy" {
	gcc -O2 -o program "$WORKLOADS/known_chain.c"
	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,64 ./program 40 2000
	report
	assert_contains "$stderr" "100.0% of stacks"
	assert_contains "$stderr" "record with --call-graph dwarf,"

	record -N -e cpu-clock:u -c 200000 --call-graph dwarf,16384 ./program 40 2000
	report
	refute_contains "$stderr" "--call-graph"
}
