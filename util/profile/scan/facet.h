/*
 * Facets are the integers that a sample is reduced to. A report counts samples by the facets that
 * its keys need and no others; the distinct combinations are its observations.
 */
#pragma once

#include "base/tally.h"

#include <string.h>

/* What a report counts. */
enum unit {
	UNIT_SAMPLE,
	UNIT_BRANCH, /* each branch of a sample, with period 1; its own place is its target */
	UNIT_ACCESS, /* a sample of a memory access, with its weight for a period */
};

enum facet {
	/* 32 bits */
	FACET_KIND, /* the event's index and the CPU mode; always there */
	FACET_COMM,
	FACET_THREAD,
	FACET_PID,
	FACET_DSO,
	FACET_STACK, /* a node of the worker's stack table */
	FACET_CPU,
	FACET_NAMESPACE,    /* the thread's cgroup namespace, as an index into the machine's */
	FACET_PARALLELISM,  /* with it, observations have a latency too */
	FACET_PERIOD_SCALE, /* the binary logarithm of the period */
	FACET_FROM_DSO,
	FACET_SAMPLED_DSO, /* of the sample that a branch came with */
	FACET_DATA_DSO,
	FACET_DATA_SHARING, /* enum sharing */
	FACET_BRANCH_FLAGS, /* those below the cycles */
	FACET_CYCLES,
	FACET_BLOCK_SPAN,     /* 1 + its distance from the previous target; 0 if unknown */
	FACET_HISTORY_LENGTH, /* the branches in its stack; with it, they are summed too */
	FACET_WEIGHT2,
	FACET_WEIGHT3,
	FACET_TRACE, /* what a tracepoint carries, as the id of a struct trace_value */
	/* 64 bits */
	FACET_ADDRESS, /* within the DSO */
	FACET_IP,
	FACET_MAP_SIZE,
	FACET_CGROUP,
	FACET_TIME,	/* rounded down to the quantum */
	FACET_FUNCTION, /* an address within the DSO that stands for its whole function */
	FACET_FROM_ADDRESS,
	FACET_FROM_IP,
	FACET_FROM_FUNCTION,
	FACET_SAMPLED_ADDRESS,
	FACET_SAMPLED_IP,
	FACET_DATA_ADDRESS,
	FACET_DATA_IP,
	FACET_DATA_SOURCE,
	FACET_PHYSICAL_ADDRESS,
	FACET_DATA_PAGE_SIZE,
	FACET_CODE_PAGE_SIZE,
	FACET_TRANSACTION,
	FACET_WEIGHT,
	/* 64 bits, and only ever summed */
	FACET_WEIGHT_SUM,
	FACET_WEIGHT2_SUM,
	FACET_WEIGHT3_SUM,
	FACET_CYCLE_SUM,
	FACET_TIMED_SUM, /* the branches that have cycles */
	FACET_COUNT,
};

#define FIRST_WIDE_FACET FACET_ADDRESS
#define FACETS_OF_CODE (BIT(FACET_DSO) | BIT(FACET_ADDRESS))

/* Who else can see a mapping's memory. */
enum sharing {
	SHARING_NONE,	/* it is private, and has no file */
	SHARING_FILE,	/* whoever maps the same file, or runs the same kernel */
	SHARING_MEMORY, /* it is shared, and has no file */
};

/* Sets of facets, as bits. */
struct facet_needs {
	u64 exact; /* samples that differ in these are counted apart */
	u64 first; /* of these, the first sample's value is enough */
	u64 summed;
};

/* The first two sums of an observation, and of a row. */
struct cost {
	u64 period;
	u64 samples;
};

#define COST_WORDS 2

static inline void cost_add(struct cost *sum, struct cost cost)
{
	sum->period += cost.period;
	sum->samples += cost.samples;
}

/* Where each facet is in an observation, which is an entry of a tally. */
struct facet_layout {
	enum unit unit;
	u64 present;
	u16 offsets[FACET_COUNT]; /* in bytes */
	struct tally_shape shape;
};

struct facet_layout facet_layout_for(enum unit unit, struct facet_needs needs);

/* The facet must be present. */
static inline u64 facet_get(const struct facet_layout *layout, const u64 *observation,
			    enum facet facet)
{
	const u8 *bytes = (const u8 *)observation + layout->offsets[facet];
	u32 narrow;
	u64 wide;

	if (facet >= FIRST_WIDE_FACET)
		return memcpy(&wide, bytes, sizeof(wide)), wide;
	return memcpy(&narrow, bytes, sizeof(narrow)), narrow;
}

/* Does nothing if the facet is not present. */
static inline void facet_set(const struct facet_layout *layout, u64 *observation, enum facet facet,
			     u64 wide)
{
	u8 *bytes = (u8 *)observation + layout->offsets[facet];
	const u32 narrow = (u32)wide;

	if (!(layout->present & BIT(facet)))
		return;
	if (facet >= FIRST_WIDE_FACET)
		memcpy(bytes, &wide, sizeof(wide));
	else
		memcpy(bytes, &narrow, sizeof(narrow));
}

static inline u64 observation_rank(const struct facet_layout *layout, const u64 *observation)
{
	return observation[layout->shape.key_words];
}

static inline struct cost observation_cost(const struct facet_layout *layout,
					   const u64 *observation)
{
	const u64 *sums = observation + tally_sums_at(layout->shape);

	return (struct cost){ sums[0], sums[1] };
}

/* A sample's part of the elapsed time, in thousandths of the event's unit. */
static inline u64 latency_of(u64 period, u32 parallelism)
{
	return period * 1000 / parallelism;
}

/* The sum of that over its samples; 0 without FACET_PARALLELISM. */
static inline u64 observation_latency(const struct facet_layout *layout, const u64 *observation)
{
	return layout->present & BIT(FACET_PARALLELISM)
		       ? observation[tally_sums_at(layout->shape) + COST_WORDS]
		       : 0;
}

static inline u32 period_scale(u64 period)
{
	return bit_width(period) - 1;
}

static inline u32 kind_of(u32 event, u8 mode)
{
	return event << 8 | mode;
}

static inline u32 kind_event(u32 kind)
{
	return kind >> 8;
}

static inline u8 kind_mode(u32 kind)
{
	return (u8)kind;
}
