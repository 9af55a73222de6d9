#compdef maps-report perf-maps
# The program itself says what can follow.

local -a candidates
candidates=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if ((!$#candidates)); then
	compset -P '--*='
	_files
	return
fi

# Offer only the last item of a list.
compset -P '*[,=+{]'
candidates=(${candidates#"$IPREFIX"})
candidates=(${${candidates/$'\t'/:}%:})
_describe maps-report candidates
