/*
 * The call graph of one row. It holds the whole stacks of the row's own samples and, with children,
 * of other samples the part from the row's first frame on. Only what will be shown is worked out.
 */
#pragma once

#include "profile/rows/profile.h"

struct graph_request {
	bool callers_first;
	bool by_step;	    /* order children by their step alone */
	u64 least_period;   /* a branch below this is left out */
	double least_share; /* or below this share of all that goes on from its parent */
};

/* A run of steps that has no fork, and in which no stack ends before the last. */
struct graph_node {
	u32 first_step, step_count; /* in the graph's `steps` */
	u32 parent;
	u32 first_child, child_count; /* adjacent, and the costliest first unless `by_step` */
	struct cost total;
	struct cost below; /* the part of that which goes on, shown or not */
};

struct branch_end {
	u64 samples;
	struct branch_sums sums;
};

/* The branches of histories that a step was an end of. */
struct step_note {
	struct branch_end as_source, as_target;
};

/* Node 0 is the root, which has no steps. */
struct call_graph {
	VECTOR(struct graph_node) nodes;
	u32_vector steps;
	VECTOR(struct step_note) notes; /* beside the steps, in a profile of histories */
};

/* One thread's working memory. */
struct graph_builder;

struct graph_builder *graph_builder_create(const struct profile *profile);
void graph_builder_destroy(struct graph_builder *builder);

/* The result holds until the next call. */
const struct call_graph *graph_build(struct graph_builder *builder, const struct row *row,
				     const struct graph_request *request);

/* The last part of graph_build(), in a profile of histories. */
void graph_add_history_notes(struct call_graph *graph, const struct profile *profile,
			     const struct row *row, bool callers_first);
