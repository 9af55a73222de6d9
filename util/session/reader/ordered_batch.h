/* Samples that were put in order, on their way to the worker that will decode them. */
#pragma once

#include "base/arena.h"
#include "session/format/header.h"
#include "session/input/damage.h"
#include "session/reader/order.h"
#include "session/reader/sink.h"

struct ordered_sample {
	u32 record;	 /* where its struct ordered_record is in the batch's bytes */
	u32 user_frames; /* the addresses after the record that complete its chain, or NO_ID */
};

struct ordered_batch {
	u64 sequence;
	u64 samples_before;
	byte_vector bytes;
	size_t count;
	struct ordered_sample samples[SAMPLE_BATCH];
};

typedef VECTOR(struct ordered_batch *) ordered_batch_vector;

/* Copies a SAMPLE record, and the addresses that complete its chain unless those are NULL. */
void ordered_batch_add(struct ordered_batch *batch, const struct ordered_record *record,
		       size_t size, const struct cursor *user_chain);

/* The samples point into `ordered` and `chains`. Records that cannot be decoded are logged. */
void ordered_batch_decode(struct ordered_batch *ordered, const struct header *header,
			  struct damage_log *damage, struct arena *chains,
			  struct sample_batch *batch);

void ordered_batch_destroy(struct ordered_batch *batch);
