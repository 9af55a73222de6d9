# For the tests of names: recordings whose samples lie at chosen places in a file.

# shellcheck disable=SC2154 # bats sets output and stderr.

build_named() {
	"${CC:-cc}" -O1 -g -rdynamic -Wl,--build-id "$@" "$WORKLOADS/named.c" -o program
}

build_id_of() {
	readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }'
}

# id_path FOLDER ID: where a debug tree or perf's cache keeps that build. Makes its parent.
id_path() {
	mkdir -p "$1/.build-id/${2:0:2}"
	echo "$1/.build-id/${2:0:2}/${2:2}"
}

# file_offsets FILE ADDRESS...: for addresses in its code.
file_offsets() {
	local offset start
	read -r offset start < <(readelf -lW "$1" | awk '$1 == "LOAD" && / E / { print $2, $3 }')
	shift
	printf '%d\n' "$@" | awk -v shift=$((offset - start)) '{ printf "%d\n", $1 + shift }'
}

# offset_of FILE SYMBOL
offset_of() {
	file_offsets "$1" "$(nm "$1" | awk -v name="$2" '$3 == name { print "0x" $1 }')"
}

# overwrite FILE SECTION OFFSET BYTES
overwrite() {
	local start
	start=$(readelf -SW "$1" | sed 's/^.*\] //' | awk -v name="$2" '$1 == name { print "0x" $4 }')
	printf '%b' "$4" | dd of="$1" bs=1 seek=$((start + $3)) conv=notrunc status=none
}

# samples MODE ADDRESS...: script lines, with periods that put the rows in this order.
samples() {
	(($# > 1)) || return 0
	printf '%s\n' "${@:2}" |
		awk -v mode="$1" '{ print "sample mode=" mode, "ip=" $1, "period=" 100000 - NR }'
}

# sample_file PATH MMAP-FIELDS OFFSET...: writes perf.data. $HEADER and $BASE may be set.
sample_file() {
	local path=$1 fields=$2
	shift 2
	mkrecording <<-END
		event name=cycles
		header ${HEADER:-hostname=$(uname -n)}
		mmap2 start=${BASE:=0x7f0000000000} size=0x10000000 name="$path" $fields
		$(samples user "${@/#/$BASE+}")
	END
}

# sample_hot [FILE]: one sample in hot(), recorded with the build id.
sample_hot() {
	local file=${1:-program} id
	id=$(build_id_of "$file")
	HOT=$(offset_of "$file" hot)
	sample_file "$PWD/$file" "build_id=${id:0:40}" "$HOT"
}

# The symbol column of the last report, with `-` for an address.
names() {
	rows | sed -E 's/^.*\[[.k]\] //; s/^(0x[0-9a-f]+|0+)( .*)?$/-/'
}

# assert_names 'NAME...' ARGUMENTS...
assert_names() {
	report -s sym "${@:2}"
	assert_equal "$(names | paste -sd ' ')" "$1"
}

# assert_unnamed REASON ARGUMENTS...: the one row is an address, and the note gives the reason.
assert_unnamed() {
	assert_names - "${@:2}"
	assert_contains "$stderr" "$1"
}

# assert_hottest NAME ARGUMENTS...
assert_hottest() {
	report -s sym "${@:2}"
	assert_equal "$(names | head -1)" "$1"
}
