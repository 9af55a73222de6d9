/* What a report counts: samples, their branches, or the weights of memory accesses. */
#pragma once

#include "settings/settings.h"

/* Sets the request's unit and what follows from it. Fails if the recording lacks the data. */
MUST_CHECK struct error *choose_mode(struct column_request *request,
				     const struct settings *settings, const struct scan *scan);

/* Only the samples tell whether --total-cycles has anything to show. */
MUST_CHECK struct error *check_for_cycles(const struct profile *profile);

bool groups_are_recorded(const struct scan *scan);

static inline bool stacks_are_recorded(const struct settings *settings, const struct scan *scan)
{
	return scan_samples(scan, SAMPLE_CALLCHAIN) ||
	       (settings->stacks.with_branches && scan_samples(scan, SAMPLE_BRANCH_STACK));
}
