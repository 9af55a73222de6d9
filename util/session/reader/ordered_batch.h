/* Samples that were put in order, on their way to the worker that will decode them. */
#pragma once

#include "base/arena.h"
#include "session/format/header.h"
#include "session/input/damage.h"
#include "session/reader/order.h"
#include "session/reader/sink.h"

/* The user part of a chain, as a CALLCHAIN_DEFERRED record has it. */
struct deferred_chain {
	moment when;
	struct cursor addresses;
};

struct ordered_sample {
	u32 record; /* where its struct ordered_record is in the batch's bytes */
	/* Unless this is NO_ID, the moment and the addresses of a deferred chain follow that. */
	u32 user_frames;
};

struct ordered_batch {
	u64 sequence;
	u64 samples_before;
	byte_vector bytes;
	size_t count;
	struct ordered_sample samples[SAMPLE_BATCH];
};

typedef VECTOR(struct ordered_batch *) ordered_batch_vector;

/* Copies a SAMPLE record, and what completes its chain unless that is NULL. */
void ordered_batch_add(struct ordered_batch *batch, const struct ordered_record *record,
		       size_t size, const struct deferred_chain *user);

/* The samples point into `ordered` and `chains`. Records that cannot be decoded are logged. */
void ordered_batch_decode(struct ordered_batch *ordered, const struct header *header,
			  struct damage_log *damage, struct arena *chains,
			  struct sample_batch *batch);

void ordered_batch_destroy(struct ordered_batch *batch);
