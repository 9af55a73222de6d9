/* Fields: the numeric columns of a report. */
#pragma once

#include "profile/point.h"

enum field_style {
	FIELD_SHARE, /* percent of the event's period */
	FIELD_COUNT,
};

/* Every row has these sums. Fields with an amount() of their own get further ones. */
enum row_sum {
	SUM_PERIOD,
	SUM_SAMPLES,
	SUM_CHILDREN, /* only in a profile with children */
};

struct field {
	const char *name;
	const char *title;
	const char *help;
	enum field_style style;
	u8 width;
	struct facet_needs needs;
	enum row_sum sum;
	bool with_children; /* a sample adds to the rows of its callers too */
	bool of_latency;    /* a share of the event's latency instead */
	/* What an observation adds, if the field is not one of the common sums. */
	u64 (*amount)(const struct namer *namer, const struct point *point, struct cost cost);
};

/* NULL-terminated, in the order in which abbreviations are tried. */
extern const struct field *const all_fields[];

extern const struct field field_overhead, field_children, field_latency, field_latency_children,
	field_system, field_user, field_samples, field_period;
