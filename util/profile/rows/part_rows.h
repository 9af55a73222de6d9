/* One worker's observations, filtered and gathered into rows. */
#pragma once

#include "profile/rows/call_tree.h"
#include "profile/rows/name_tally.h"
#include "profile/rows/row_filter.h"

struct row_options {
	const struct row_filter *filter;
	u32 waived_filters; /* the kinds that a sample need not pass to count for rows, as bits */
	struct key_needs needs; /* of the columns and the filter */
	bool hide_unresolved;
	bool call_trees;
	bool leaves; /* of the call tree, even if that is not built */
};

struct total {
	struct cost cost;
	u64 latency;
};

static inline void total_add(struct total *sum, struct total part)
{
	cost_add(&sum->cost, part.cost);
	sum->latency += part.latency;
}

struct event_totals {
	struct total all;
	struct total eligible; /* it passes all filters but the waived ones */
	struct total unfiltered;
};

void event_totals_add(struct event_totals *sum, const struct event_totals *part);

struct part_rows {
	struct tally rows;
	struct call_tree tree;
	struct event_totals *totals;	      /* by event of the scan */
	struct name_tally unnamed, contested; /* counted only where symbols are needed */
	u32 filters_passed;		      /* the kinds that let some sample through, as bits */
};

void part_rows_init(struct part_rows *result, const struct row_maker *maker,
		    const struct row_options *options, const struct observations *part);
void part_rows_deinit(struct part_rows *result);

/* Whether --hide-unresolved hides it. The point must have its symbol. */
bool point_is_unresolved(const struct namer *namer, const struct point *point);

/* The observation at its own place, with as much of that filled in as `needs` asks for. */
struct point observation_point(const struct namer *namer, const struct key_needs *needs,
			       const struct observations *part, u32 observation);
