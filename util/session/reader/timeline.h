/*
 * Holds what the walker has found until its round has ended. Then it hands the records to the sink
 * in the order in which they take effect, and lets the samples that waited for them be delivered.
 */
#pragma once

#include "session/input/input.h"
#include "session/reader/pipeline.h"
#include "session/reader/sequencer.h"

struct timeline {
	const struct header *header;
	const struct sink *sink;
	struct pipeline *pipeline;
	unsigned worker; /* whose turn it is to walk */

	struct order order;
	struct sequencer *sequencer; /* NULL unless samples are put in order */
	ordered_batch_vector sequenced;
	VECTOR(struct ordered_record *) round; /* for a sink that takes every record */
};

void timeline_init(struct timeline *timeline, struct input *input, const struct sink *sink,
		   struct pipeline *pipeline);
void timeline_deinit(struct timeline *timeline);

/* Call it when the header has changed. */
void timeline_check_times(struct timeline *timeline);

/* Whether samples go through `order` like other records, rather than staying in their blocks. */
static inline bool timeline_orders_samples(const struct timeline *timeline)
{
	return timeline->sequencer || timeline->sink->round;
}

void timeline_add_record(struct timeline *timeline, const struct record *record);

/* Takes over a block that has spans of samples. */
void timeline_add_block(struct timeline *timeline, struct block *block);

void timeline_end_round(struct timeline *timeline);
void timeline_finish(struct timeline *timeline);
