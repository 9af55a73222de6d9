/* The options for tracepoints. */
#include "option.h"

const struct option_group trace_options = {
	"Tracepoints",
	(const struct option_spec[]){
		{ "raw-trace", 0, NULL, "show the fields of tracepoints, rather than their text",
		  parse_bool, SETTING(raw_trace) },
		{ "switch-on", 0, "EVENT", "start counting at a sample of this event", parse_string,
		  SETTING(sample_filter.switches.on), ROLE_FILTER },
		{ "switch-off", 0, "EVENT", "stop counting at a sample of this event", parse_string,
		  SETTING(sample_filter.switches.off), ROLE_FILTER },
		{ "show-on-off-events", 0, NULL,
		  "also count the samples of --switch-on and --switch-off", parse_bool,
		  SETTING(sample_filter.switches.shown), ROLE_FILTER },
		{ 0 },
	},
	ROLE_TABLE,
};
