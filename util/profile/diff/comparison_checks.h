/* Whether runs can be compared at all, and what the reader should know if they can. */
#pragma once

#include "profile/diff/comparison.h"

/* An event's name without the modifiers that only change how it is sampled. */
void text_add_counted_name(struct text *out, const char *name);

/* The run's event that counts the same as the one of this name, or NULL. */
const struct summary_event *summary_event_like(const struct summary *run, const char *name);

/* Settles `keys`, refuses what cannot be compared, and notes what is doubtful. */
MUST_CHECK struct error *comparison_check_runs(struct comparison *comparison, const char *sort);

/* A run that lacks the event, or NULL if all have it. */
const struct summary *run_without_event(const struct run_set *runs, const char *name);
