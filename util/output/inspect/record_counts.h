/* How many records of each type a recording has, and how many samples of each event. */
#pragma once

#include "session/reader/walker.h"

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

/* Adds `part` to `sum`, and frees it. */
void sample_counts_take(struct sample_counts *sum, struct sample_counts *part);

/* `keep_empty` also lists the types and events that do not occur. */
void text_add_record_counts(struct text *out, const struct header *header,
			    const struct input_counts *records, const struct sample_counts *samples,
			    bool keep_empty);
