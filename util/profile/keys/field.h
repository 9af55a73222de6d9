/* Fields: the numeric columns of a report. */
#pragma once

#include "profile/naming/point.h"

enum field_style {
	FIELD_SHARE, /* percent of the event's period */
	FIELD_COUNT,
	FIELD_MEAN,	 /* per sample */
	FIELD_FIGURE,	 /* of the first event alone, and laid out as a key is */
	FIELD_BREAKDOWN, /* a share for each class that occurs, in successive sums */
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
	enum unit unit; /* the only one that it has a meaning for; UNIT_SAMPLE if any */
	struct facet_needs needs;
	enum row_sum sum;
	bool with_children; /* a sample adds to the rows of its callers too */
	bool of_latency;    /* a share of the event's latency instead */
	/* What an observation adds, if the field is not one of the common sums. */
	u64 (*amount)(const struct namer *namer, const struct point *point, struct cost cost);
	/* Of a figure, optional: what it is divided by, which is the next sum. */
	u64 (*per)(const struct namer *namer, const struct point *point, struct cost cost);
	bool in_percent;

	/* Of a breakdown: the titles of its classes, and which of them a data source is in. */
	const char *const *classes;
	u8 class_count;
	u8 (*classify)(u64 data_source);
};

/* NULL-terminated, in the order in which abbreviations are tried. */
extern const struct field *const all_fields[];

extern const struct field field_weight1, field_weight2, field_weight3, field_ins_lat,
	field_retire_lat, field_p_stage_cyc, field_op, field_cache, field_memory, field_snoop,
	field_dtlb, field_branch_predicted, field_branch_abort, field_branch_cycles;
extern const struct field field_overhead, field_children, field_latency, field_latency_children,
	field_system, field_user, field_samples, field_period;
