/*
 * What can only be worked out from samples in order: the periods of counters that were read with a
 * sample, and user chains that the kernel delivered later.
 */
#pragma once

#include "base/arena.h"
#include "session/damage.h"
#include "session/header.h"
#include "session/order.h"
#include "session/sink.h"

struct ordered_batch {
	struct sample_batch batch;
	struct arena bytes; /* what its samples point to */
};

typedef VECTOR(struct ordered_batch *) ordered_batch_vector;

struct sequencer;

/* Whether the recording's samples make no sense without it. */
bool sequencer_is_needed(const struct header *header);

/* Appends each batch to `finished` when it is full. The caller takes them from there. */
struct sequencer *sequencer_create(const struct header *header, struct damage_log *damage,
				   const struct sink *sink, ordered_batch_vector *finished);
void sequencer_destroy(struct sequencer *sequencer);

/* Takes every record, sample or not, in order. */
void sequencer_add(struct sequencer *sequencer, const struct ordered_record *record);

/* Passes on the samples that are still waiting, and the last batch. */
void sequencer_finish(struct sequencer *sequencer);

void ordered_batch_destroy(struct ordered_batch *batch);
