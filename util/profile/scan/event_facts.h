/* What it takes to judge an event's numbers: their unit and their coarseness. */
#pragma once

#include "profile/scan/scan.h"

#define TIME_UNIT "nanoseconds"
#define BRANCH_UNIT "branches"
#define WEIGHT_UNIT "weight"
/* Modifiers that change how an event is sampled, and not what it counts. */
#define SAMPLING_MODIFIERS "pPHSDWe"
#define EVENT_MODIFIERS SAMPLING_MODIFIERS "ukhGIb"

struct event_facts {
	const char *unit;
	const char *modes;	     /* which a name need not show: "user", "kernel" or "all" */
	const char *stacks;	     /* see event_stack_method() */
	u64 frequency, fixed_period; /* one of them is 0 */
	/*
	 * The mean period of a sample, weighted by period. A sum of periods has about its own value
	 * times this as its sampling variance.
	 */
	u64 typical_period;
};

/* The facets without which periods that vary would be taken for even ones. */
u64 event_facts_needs(const struct scan *scan);

/* By event of the scan. The caller frees it. */
struct event_facts *event_facts_of(const struct scan *scan);

/* Whether `wanted` is the name, with or without modifiers such as `:u`. */
bool event_answers_to(const char *name, const char *wanted);

/* What its periods count in this scan. */
const char *scan_event_unit(const struct scan *scan, u32 event);

static inline bool unit_sums_periods(const char *unit)
{
	return !string_equal(unit, BRANCH_UNIT) && !string_equal(unit, WEIGHT_UNIT);
}
