#!/bin/bash
# build.sh SECONDS: compiles C++ in two jobs, at changing levels, for that much CPU time in all.
set -euo pipefail

job() {
	local levels=(-O2 '-O0 -g' '-O3 -g' -O1 -Os) turn=$1 stat
	while read -ra stat <"/proc/$BASHPID/stat" && ((stat[15] + stat[16] < ticks)); do
		# shellcheck disable=SC2086 # a level may be two options
		c++ ${levels[turn++ % ${#levels[@]}]} -pipe -c -o /dev/null "${0%/*}/templates.cc"
	done
}

ticks=$(($1 * $(getconf CLK_TCK) / 2))
job 0 &
job 2
wait
