# Completion of maps-report for bash. The program itself says what can follow.

_maps_report() {
	local line=${COMP_LINE:0:COMP_POINT} words candidate
	read -ra words <<<"$line"
	[[ $line != *[[:blank:]] ]] || words+=("")

	# bash replaces only what follows the last = or :, which it passes as $2.
	local kept=$((${#words[-1]} - ${#2}))
	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		COMPREPLY+=("${candidate:kept}")
	done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -o default -F _maps_report maps-report perf-maps
