/* What changed between two sets of runs, how surely, and whether that fails the gate. */
#pragma once

#include "profile/diff/pairing.h"

struct comparison_options {
	bool children;
	bool gated;
	double threshold;   /* the growth that fails the gate; all three are percentages */
	double confidence;  /* that no judged row's true change is below its interval */
	double least_share; /* smaller rows are not judged */
};

enum verdict {
	VERDICT_UNCLEAR, /* within noise */
	VERDICT_SHRANK,
	VERDICT_GREW,
	VERDICT_FAILED,
};

enum presence {
	PRESENT_IN_BOTH,
	PRESENT_IN_NEW,
	PRESENT_IN_OLD,
};

struct change {
	const char *values;	   /* of the keys, each ending in a NUL; NULL for a total */
	const u64 *costs;	   /* by run */
	double old_cost, new_cost; /* the means */
	double least, most;	   /* the ratio of new to old; `most` may be infinite */
	double share;		   /* percent of the total, on the side where that is greater */
	enum verdict verdict;
	enum presence presence;
	bool is_partial; /* a saved report has left it out, so a mean is too low */
	bool judged;
};

struct event_comparison {
	const char *name, *unit;
	/* The total, and then the rows by the size of their change. */
	VECTOR(struct change) changes;
};

struct comparison {
	struct comparison_options options;
	const struct run_set *runs;
	string_vector keys;
	struct pairing pairing;
	VECTOR(struct event_comparison) events;
	size_t judged, failed; /* totals and rows */
	struct pool notes;
	struct arena arena;
};

/*
 * `sort` is as for --sort. Refuses runs whose comparison would mislead. Borrows the runs. Call
 * comparison_deinit() whatever the result.
 */
MUST_CHECK struct error *comparison_init(struct comparison *comparison, const struct run_set *runs,
					 const char *sort,
					 const struct comparison_options *options);
void comparison_deinit(struct comparison *comparison);
