/* What tracepoints add to the plan of a report. */
#pragma once

#include "analysis.h"

/* Lets the request name their fields, and makes their text the default key where perf does. */
void offer_trace_keys(struct column_request *request, const struct settings *settings,
		      struct scan *scan);

/* Once the columns are known. Fails if the recordings lack what they need. */
MUST_CHECK struct error *plan_traces(struct analysis *analysis);
