/* What a report counts: samples, their branches, or the weights of memory accesses. */
#pragma once

#include "settings/settings.h"

/* Sets the request's unit and what follows from it. Fails if the recording lacks the data. */
MUST_CHECK struct error *choose_mode(struct column_request *request,
				     const struct settings *settings, const struct scan *scan);

static inline bool stacks_are_recorded(const struct settings *settings, const struct scan *scan)
{
	return scan_has_fields(scan, SAMPLE_CALLCHAIN) ||
	       (settings->stacks.with_branches && scan_has_fields(scan, SAMPLE_BRANCH_STACK));
}
