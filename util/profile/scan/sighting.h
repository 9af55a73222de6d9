/* The inside of an observer: a batch of samples on its way into the tally. */
#pragma once

#include "profile/scan/observer.h"
#include "symbols/function_cache.h"
#include "symbols/jit_locator.h"

struct location {
	const struct mapping *mapping; /* or NULL */
	u64 ip;			       /* absolute */
	u64 address;		       /* within the DSO */
	u32 dso;
};

/* A sample, with what the machine knows about it. */
struct sighting {
	const struct sample *sample;
	struct location own;
	u32 thread, comm, cgroup_namespace;
	u32 parallelism; /* only if it is a facet */
	struct stack_node stack;
};

/* The rest of a sighting of a branch. It is kept apart, so that sightings of samples lie close. */
struct branch_sighting {
	const struct sighting *of_sample;
	const struct branch *branch;
	struct location from;
	u32 block_span;
};

struct observer {
	struct observer_setup setup;
	struct observations *observations;
	struct locator *locator;
	struct jit_locator *jit;
	struct stack_reader *stack_reader; /* NULL unless stacks are wanted */
	struct function_cache *functions;  /* likewise, for functions as facets */
	VECTOR(bool) known_dsos;	   /* by id */
	past_branches histories;	   /* of the sightings, one after the other */
	u32 history_lengths[SAMPLE_BATCH];
	u64 *entries;
	size_t count;
	struct sighting sightings[SAMPLE_BATCH];
	union { /* beside the sightings, by unit */
		struct location data[SAMPLE_BATCH];
		struct branch_sighting branches[SAMPLE_BATCH];
	};
};

/* Writes an entry of the tally for each sighting. */
void observer_write_entries(const struct observer *observer);
