/* Whether runs can be compared at all, and what the reader should know if they can. */
#pragma once

#include "profile/diff/comparison.h"

/* Settles `keys`, refuses what cannot be compared, and notes what is doubtful. */
MUST_CHECK struct error *comparison_check_runs(struct comparison *comparison, const char *sort);

/* A run that lacks the event, or NULL if all have it. */
const struct summary *run_without_event(const struct run_set *runs,
					const struct summary_event *event);
