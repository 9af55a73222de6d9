#!/usr/bin/env bats
# Where the symbols of a binary are found, and that another build never supplies them.

load helpers
load names

teardown() {
	[[ -z ${CHILD:-} ]] || kill "$CHILD" 2>/dev/null || true
}

# wait_for_exec PID COMM: fails if the process ends first.
wait_for_exec() {
	local comm
	while comm=$(cat "/proc/$1/comm") && [[ $comm != "$2" ]]; do
		sleep 0.01
	done
	[[ $comm == "$2" ]]
}

# Moves the symbols of ./program to ./symbols.
split_program() {
	objcopy --only-keep-debug program symbols
	strip program
}

@test "a debuglink is followed beside the file, in .debug and under /usr/lib/debug" {
	mkdir -p bin "root$PWD"
	for folder in "$PWD/bin" "$PWD/bin/.debug" "/usr/lib/debug$PWD/bin"; do
		build_named
		cp program bin/
		sample_hot bin/program
		split_program
		objcopy --add-gnu-debuglink symbols program
		install -D program "root$PWD/bin/program"
		install -D symbols "root$folder/symbols"
		rm symbols
		assert_names hot --symfs root
		rm "root$folder/symbols"
		assert_unnamed stripped --symfs root
	done
}

@test "a stale debuglink is refused, by build id or else by CRC" {
	for id in sha1 none; do
		build_named -Wl,--build-id=$id -Dhot=innocent
		objcopy --only-keep-debug program stale
		build_named -Wl,--build-id=$id
		hot=$(offset_of program hot)
		split_program
		objcopy --add-gnu-debuglink symbols program
		sample_file "$PWD/program" "" "$hot"
		assert_names hot
		mv stale symbols
		assert_unnamed "stripped, and its debug file is of another build"
	done
}

@test "a copy in the cache that was cut short gives way to the original" {
	echo "void other(void); void hot(void) { other(); }" | cc -O1 -shared -s -Wl,--build-id -x c - -o program
	local hot=$(($(file_offsets program "0x$(nm -D program | awk '$3 == "hot" { print $1 }')")))
	sample_file "$PWD/program" "build_id=$(build_id_of program)" $hot
	head -c 4096 program | install -D /dev/stdin "$(id_path .debug "$(build_id_of program)")/elf"
	assert_names hot
	assert_no_notes
	rm program
	assert_unnamed damaged
}

@test "a debug file is found by a build id of any length, even without the program" {
	for bytes in 8 16 20 40; do
		id=$(seq 10 $((9 + bytes)) | tr -d '\n')
		build_named "-Wl,--build-id=0x$id"
		padded=$id$(printf %040d 0)
		sample_file "$PWD/program" "build_id=${padded:0:40}" "$(offset_of program hot)"
		assert_names hot
		split_program
		mv symbols "$(id_path root/usr/lib/debug "$id").debug"
		install -D program "root$PWD/program"
		assert_names hot --symfs root
		rm "root$PWD/program"
		((bytes > 20)) || assert_names hot --symfs root
	done
}

@test "the offsets of a lone debug file are worked out for each linker" {
	for linker in bfd gold lld mold; do
		command -v "ld.$linker" >/dev/null || continue
		build_named "-fuse-ld=$linker"
		sample_hot
		split_program
		rm program
		mv symbols "$(id_path root/usr/lib/debug "$(build_id_of symbols)").debug"
		report -s symoff --symfs root
		assert_equal "$(names)" hot+0x0
	done
}

@test "MiniDebugInfo needs no build id of its own, and is merged with .dynsym" {
	require_command xz
	build_named
	sample_file "$PWD/program" "build_id=$(build_id_of program)" "$(offset_of program hot)" \
		"$(offset_of program exported)"
	split_program
	objcopy -S -K hot -R .note.gnu.build-id symbols
	xz symbols
	objcopy --add-section .gnu_debugdata=symbols.xz program
	assert_names "hot exported"
}

sample_hot_stack() {
	mkrecording <<-END
		event name=cycles fields=+chain
		mmap2 start=0x10000000 size=0x10000 name=$PWD/program
		sample ip=0x10000000+$(offset_of program hot) chain=0x10000000+$(offset_of program hot)
	END
}

@test "the dwz supplement of another build is not used" {
	require_command dwz
	for name in innocent helper; do
		echo "static inline __attribute__((always_inline)) void $name(void) { __builtin_trap(); }
			void hot(void) { $name(); }" | cc -O1 -g -shared -Wl,--build-id -x c - -o program
		cp program twin
		dwz -m "$PWD/common" program twin
		cp common "$name"
	done
	sample_hot_stack
	report
	assert_contains "$output" "helper (inlined)"
	cp innocent common
	report
	refute_contains "$output" innocent
	refute_contains "$output" helper
	assert_contains "$stderr" "'$PWD/common' is missing or of another build"
}

@test "a relative link to a dwz supplement holds for a copy in the build-id cache" {
	require_command dwz
	echo "static inline __attribute__((always_inline)) void helper(void) { __builtin_trap(); }
		void hot(void) { helper(); }" | cc -O1 -g -shared -Wl,--build-id -x c - -o program
	cp program twin
	dwz -r -m common program twin
	install -D program "$(id_path .debug "$(build_id_of program)")/elf"
	sample_hot_stack
	report
	assert_contains "$output" "helper (inlined)"
}

# cache_build NAME PAGES: a library whose code is one function, of that many pages.
cache_build() {
	echo "void $1(void) { __asm__(\".skip $2 * 4096 - 2048\"); }" |
		clang --target=x86_64-linux -fuse-ld=lld -nostdlib -shared -Wl,--build-id=sha1,-z,separate-code -x c - -o "$1"
	install -D "$1" "$(id_path .debug "$(build_id_of "$1")")/elf"
}

# sample_containers 'LISTED...' 'DEVICE:PAGES...': a process for each of the latter runs /app/server.
sample_containers() {
	local name container pid=5000000
	{
		echo "event name=cycles"
		for name in $1; do
			echo "build_id name=/app/server build_id=$(build_id_of "$name")"
		done
		for container in $2; do
			echo "default pid=$((++pid))"
			echo "mmap2 start=0x10000 size=4096*${container#*:} offset=4096 name=/app/server minor=${container%:*} inode=$pid"
			echo "sample ip=0x10010 period=6000000-$pid"
		done
	} | mkrecording
}

@test "files at one path in several containers get the listed build that has their size" {
	require_command clang ld.lld
	cache_build small 1
	cache_build large 2
	cache_build twin 2
	sample_containers "small large" "1:2 1:1"
	assert_names "large small"
	sample_containers large "1:2 1:1"
	assert_names "large -"
	sample_containers large "1:2 2:2"
	report -s sym
	refute_contains "$(names)" -
	objcopy --only-keep-debug large "$(id_path .debug "$(build_id_of large)")/elf"
	report -s sym
	refute_contains "$(names)" -
	install -D twin root/app/server
	assert_unnamed "one of several files at this path" --symfs root
	sample_containers "large twin" "1:2 2:2"
	assert_unnamed "one of several files at this path"
	rm -r "$(id_path .debug "$(build_id_of twin)")"
	assert_unnamed "one of several files at this path"
}

@test "--symfs prefixes paths, or with flat looks for base names" {
	build_named
	sample_hot
	mkdir empty flat
	install -D program "root$PWD/program"
	cp program flat/
	assert_unnamed missing --symfs empty
	rm program
	assert_names hot --symfs root
	assert_names hot --symfs flat,flat
	report_exits 2 --symfs nowhere
	assert_contains "$stderr" "'nowhere'"
}

@test "a FIFO in the place of a binary is not opened" {
	mkfifo program
	sample_file "$PWD/program" "" 16
	assert_unnamed unreadable
}

@test "a deleted or rebuilt program is found in the cache, unless that was overwritten too" {
	build_named
	record -e cpu-clock:u ./program
	build_named -Dhot=innocent
	assert_hottest hot
	cp -a .debug elsewhere
	cp program "$(find .debug -path '*/program/*' -name elf)"
	assert_hottest -
	assert_contains "$stderr" "$PWD/program: rebuilt"
	rm program
	assert_hottest -
	assert_contains "$stderr" "$PWD/program: missing"
	assert_hottest hot --buildid-dir elsewhere
}

@test "without a recorded build id, a program that was replaced or overwritten is refused" {
	build_named -Dhot=innocent -Wl,--build-id=none
	mv program other
	for change in "cp other program" "cp -p --remove-destination other program"; do
		build_named -Wl,--build-id=none
		ln -f program "keeps the inode taken"
		record -e cpu-clock:u ./program
		assert_hottest hot
		sleep 0.01
		$change
		assert_hottest -
		assert_contains "$stderr" rebuilt
	done
}

@test "a file recorded on another host without a build id needs --symfs to vouch for it" {
	build_named
	HEADER=hostname=elsewhere sample_file "$PWD/program" inode=1 "$(offset_of program hot)"
	assert_unnamed "another host"
	assert_names hot --symfs /
}

@test "a killed recorder names no host, so a file without a build id needs its inode" {
	local inode expected
	build_named
	for inode in 0 1 "$(stat -c %i program)"; do
		mkrecording <<-END
			layout killed
			event name=cycles
			mmap2 start=0x10000000 size=0x10000 name=$PWD/program major=250 inode=$inode
			sample ip=0x10000000+$(offset_of program hot)
		END
		report_exits 3 -F sym
		((inode > 1)) && expected=hot || expected=-
		assert_equal "$(names)" "$expected"
		((inode > 1)) || assert_contains "$stderr" "a host that is not named"
	done
}

@test "a build id that comes after the samples still keeps another build out" {
	build_named
	id=$(build_id_of program)
	build_named -Dhot=innocent
	mkrecording <<-END
		layout pipe
		event name=cycles
		mmap2 start=0x10000000 size=0x10000 name=$PWD/program
		repeat 4
			sample ip=0x10000000+$(offset_of program innocent) times=50000
			round
		end
		build_id name=$PWD/program build_id=$id
	END
	assert_unnamed rebuilt
}

@test "recordings that went through perf inject" {
	require_recording
	build_named
	for option in -b --buildid-all; do
		record -e cpu-clock:u -o - ./program | perf inject $option >perf.data
		assert_hottest hot
	done
}

@test "a program in another mount namespace is read through its live process, and never outside" {
	require_recording
	unshare -rm true || skip "mount namespaces are not permitted"
	mkdir inside
	build_named -Dhot=innocent
	mv program inside/
	build_named
	unshare -rm sh -c 'mount -t tmpfs none inside && cp program inside/ &&
		exec inside/program 60000' 3>&- &
	CHILD=$!
	wait_for_exec "$CHILD" program
	record -B -N -e cpu-clock:u -p "$CHILD" sleep 0.3
	assert_hottest hot
	kill "$CHILD"
	wait "$CHILD" || true
	assert_hottest -
}

# The server listens on every interface, so it gets a network that has only loopback.
@test "debuginfod is asked only with --debuginfod" {
	require_command debuginfod curl ip nsenter
	unshare -rn true || skip "network namespaces are not permitted"
	build_named
	sample_hot
	mkdir served
	mv program served/
	unshare -rn sh -c 'ip link set lo up && exec debuginfod -F -d :memory: -c 1 -p 8002 served' \
		>server.log 2>&1 3>&- &
	CHILD=$!
	wait_for_exec "$CHILD" debuginfod
	inside="nsenter -t $CHILD --user --net --preserve-credentials"
	printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$inside" "$MAPS_REPORT" | install /dev/stdin client
	MAPS_REPORT=$PWD/client
	export DEBUGINFOD_URLS=http://127.0.0.1:8002 no_proxy=127.0.0.1
	url=$DEBUGINFOD_URLS/buildid/$(build_id_of served/program)/debuginfo
	for _ in {1..100}; do
		$inside curl -sfo /dev/null "$url" && break
		sleep 0.1
	done
	assert_unnamed missing
	assert_names hot --debuginfod
	DEBUGINFOD_URLS='' report_exits 2 --debuginfod
	assert_contains "$stderr" DEBUGINFOD_URLS
}

@test "the note names the few files that matter, and is silent about a negligible share" {
	build_named
	for missing in 2 1000; do
		mkrecording <<-END
			event name=cycles
			mmap2 start=0x10000000 size=0x10000 name=$PWD/program
			sample ip=0x10000000+$(offset_of program hot) period=45000
			repeat 10
				mmap2 start=0x1000*(i+1) name=/gone/lib{i}.so
				sample ip=0x1000*(i+1) period=$missing*(i+1)
			end
		END
		report
		((missing > 2)) || assert_no_notes
	done
	assert_contains "$stderr" "55.0% of the profile"
	assert_contains "$stderr" "10.0%  /gone/lib9.so: missing"
	refute_contains "$stderr" lib0.so
	(($(wc -l <<<"$stderr") <= 6))
}
