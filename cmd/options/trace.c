/* The options for tracepoints. */
#include "option.h"

const struct option_group trace_options = {
	"Tracepoints",
	(const struct option_spec[]){
		{ "raw-trace", 0, NULL, "show the fields of tracepoints, rather than their text",
		  parse_bool, SETTING(raw_trace) },
		{ "switch-on", 0, "EVENT", "count only samples that follow one of this event",
		  parse_string, SETTING(sample_filter.switches.on) },
		{ "switch-off", 0, "EVENT", "stop counting at a sample of this event", parse_string,
		  SETTING(sample_filter.switches.off) },
		{ "show-on-off-events", 0, NULL, "count the samples that switch, too", parse_bool,
		  SETTING(sample_filter.switches.shown) },
		{ 0 },
	},
};
