# The report does not depend on the number of threads, or on how the input is packed.
load helpers

# script LAYOUT START-OF-EACH-ROUND: some megabytes, so that many blocks are in flight.
script() {
	cat <<-EOF
		layout $1
		event name=a fields=+chain
		event name=b config=2
		comm name=first
		default pid=1+rand(20) cpu=rand(8) time=1+i*1000+rand(1500)
		repeat 30
			$2
			repeat 10
				comm name=c{rand(50)}
				fork pid=11+rand(10) ppid=1+rand(10)
				mmap2 start=0x1000*rand(32) size=0x1000*(1+rand(4)) name=/d{rand(40)} times=10
				sample ip=rand(0x800)*64 chain=USER,rand(64)*2048,rand(9)*4096 times=200
				sample event=1 ip=rand(0x800)*64 period=1+rand(9) times=100
			end
		end
	EOF
}

checksum() {
	"$MAPS_REPORT" -q -n "$@" >report.txt
	[[ -s report.txt ]]
	cksum <report.txt
}

setup() {
	isolate
	shopt -s inherit_errexit
}

@test "1, 2 and 16 threads print the same bytes" {
	script file round | mkrecording
	for options in "--no-children -g none" "-s pid,cpu,addr -g none" "-s dso" "--group -s comm"; do
		read -ra options <<<"$options"
		expected=$(checksum -i perf.data -j 1 "${options[@]}")
		for jobs in 2 16; do
			assert_equal "$(checksum -i perf.data -j "$jobs" "${options[@]}")" "$expected"
		done
	done
	report -F sample --no-children -g none -j 16
	assert_rows <<<$'60000\n30000'
}

@test "many rows of one cost are in the order of their addresses" {
	mkrecording <<-EOF
		event name=e
		repeat 40000
			sample ip=0x100000+i*7919%40000
		end
	EOF
	for jobs in 1 16; do
		"$MAPS_REPORT" -q -i perf.data -j "$jobs" -F sample,addr | awk 'NF { print $1, $2 }' >rows
		awk 'BEGIN { for (i = 0; i < 40000; i++) printf "1 %#x\n", 1048576 + i }' | cmp - rows
	done
}

@test "pipes, compression and directories give the report of a plain file" {
	script file "" | mkrecording
	expected=$(checksum -i perf.data -j 1 -s comm,dso)
	script pipe "" | mkrecording piped
	script file compress | mkrecording compressed
	script pipe "compress type=81 chunk=9999" | mkrecording both
	for jobs in 1 16; do
		for input in <(cat piped) compressed <(cat both); do
			assert_equal "$(checksum -i "$input" -j "$jobs" -s comm,dso)" "$expected"
		done
	done
	script directory part | mkrecording parts
	expected=$(checksum -i parts -j 1 -s comm,dso)
	assert_equal "$(checksum -i parts -j 16 -s comm,dso)" "$expected"
}

# parts LAYOUT START-OF-EACH-PART FLAGS: only the place in the input orders these, since all have one time.
parts() {
	cat <<-EOF
		layout $1
		event name=e fields=+raw flags=$3
		default time=5
		comm name=first
		repeat 12
			$2
			lost_samples count=1+i
			repeat 20
				comm name=c{i}.{j}
				sample ip=1+j raw=zeros:7996 times=10
			end
		end
	EOF
}

@test "files of a directory that are walked side by side give the report of one file" {
	for flags in sample_id_all 0; do
		parts file "" "$flags" | mkrecording whole
		report -i whole -F sample,comm
		assert_equal "$(grep -c ' 10  c' <<<"$output")" 240
		assert_contains "$output" "Total Lost Samples: 78"
		for start in part $'part\ncompress'; do
			rm -rf perf.data
			parts directory "$start" "$flags" | mkrecording
			for options in "-F sample,comm,addr -j 16" "script -j 3"; do
				read -ra options <<<"$options"
				cmp <("$MAPS_REPORT" "${options[@]}" -i whole) <("$MAPS_REPORT" "${options[@]}" -i perf.data)
			done
		done
	done
}

@test "sample bytes that imitate records do not move a block boundary" {
	local decoy=u32:9,u16:2,u16:32,0x666,u32:1,u32:1,1
	mkrecording <<-EOF
		event name=e fields=ip,tid,raw
		sample ip=0x10 raw=u32:0$(printf ",$decoy%.0s" {1..100}) times=3000
	EOF
	for jobs in 1 2 16; do
		report -j "$jobs" -F sample,addr
		assert_rows <<<"3000 0x10"
	done
}
