/* How many samples each event of a recording has. */
#pragma once

#include "session/reader/sink.h"

/* Samples by the index of their event. All zeros is none. */
struct sample_counts {
	u64_vector by_event;
};

static inline void sample_counts_add(struct sample_counts *counts, u32 event, u64 samples)
{
	while (unlikely(counts->by_event.count <= event))
		vector_push(&counts->by_event, 0);
	counts->by_event.items[event] += samples;
}

void sample_counts_add_batch(struct sample_counts *counts, const struct sample_batch *batch);

static inline u64 sample_counts_of(const struct sample_counts *counts, u32 event)
{
	return event < counts->by_event.count ? counts->by_event.items[event] : 0;
}

/* Adds `part` to `sum`, and frees it. */
void sample_counts_take(struct sample_counts *sum, struct sample_counts *part);
