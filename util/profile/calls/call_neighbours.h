/* The direct callers and callees of one function, over all stacks that it is in. */
#pragma once

#include "profile/rows/profile.h"

struct neighbour {
	u32 step;	  /* one that is in the function */
	struct cost cost; /* of the samples that have this call, however often */
};

typedef VECTOR(struct neighbour) neighbour_vector;

struct call_neighbours {
	neighbour_vector callers, callees; /* the costliest first */
	struct cost total, self;
};

typedef bool sample_test(const void *context, const struct point *point);

/* Counts the samples that `admits` lets through. The profile must have call graphs. */
void call_neighbours_init(struct call_neighbours *neighbours, const struct profile *profile,
			  const struct place *function, sample_test *admits, const void *context);
void call_neighbours_deinit(struct call_neighbours *neighbours);
