/*
 * Holds what the walker has found until its round has ended. Then it hands the records to the sink
 * in the order in which they take effect, and lets the samples that waited for them be delivered.
 */
#pragma once

#include "session/input/input.h"
#include "session/reader/late_listing.h"
#include "session/reader/pipeline.h"
#include "session/reader/sequencer.h"

struct timeline {
	const struct header *header;
	const struct sink *sink;
	struct pipeline *pipeline;
	unsigned worker; /* whose turn it is to walk */

	struct order order;
	bool orders_samples; /* they go through `order` too, rather than staying in their blocks */
	u64 samples;	     /* so far */
	struct late_listing late_listing;
	struct counters counters;
	struct sequencer *sequencer; /* NULL unless those are then delivered as samples */
	ordered_batch_vector sequenced;
	VECTOR(struct ordered_record *) round; /* for a sink that takes every record */

	/* A later stream counts from 0, so the spans of its blocks are put right at the end. */
	bool is_later;
	VECTOR(struct block *) waiting;
};

void timeline_init(struct timeline *timeline, struct input *input, const struct sink *sink,
		   struct pipeline *pipeline);

/*
 * For a further file of a directory, once the first has been walked. The files ran side by side, so
 * they have no rounds, and nothing in them takes effect before timeline_append().
 */
void timeline_init_later(struct timeline *timeline, const struct timeline *first);

/* Call it for each later stream in turn. */
void timeline_append(struct timeline *first, struct timeline *later);

void timeline_deinit(struct timeline *timeline);

/* Call it when the header has changed. */
void timeline_follow_header(struct timeline *timeline);

void timeline_add_record(struct timeline *timeline, const struct record *record);

/* Only if `orders_samples`. It may change the record. */
void timeline_add_sample(struct timeline *timeline, u8 *record, size_t size, u64 time,
			 struct input_position position);

/* Takes over a block that has spans of samples. */
void timeline_add_block(struct timeline *timeline, struct block *block);

void timeline_end_round(struct timeline *timeline);
void timeline_finish(struct timeline *timeline);
