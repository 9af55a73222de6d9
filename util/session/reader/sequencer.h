/*
 * What can only be worked out from samples in order: which of them a sink admits, and user chains
 * that the kernel delivered later. This is serial work, so it reads no more of a sample than that
 * takes.
 */
#pragma once

#include "session/reader/counters.h"
#include "session/reader/ordered_batch.h"

struct sequencer;

/* Whether the recording's samples make no sense without it. */
bool sequencer_is_needed(const struct header *header);

/* Appends each batch to `finished` when it is full. The caller takes them from there. */
struct sequencer *sequencer_create(const struct header *header, struct counters *counters,
				   const struct sink *sink, ordered_batch_vector *finished);
void sequencer_destroy(struct sequencer *sequencer);

/* Takes every record, sample or not, in order. It may change the bytes. */
void sequencer_add(struct sequencer *sequencer, struct ordered_record *record);

/* Passes on the samples that are still waiting, and the last batch. */
void sequencer_finish(struct sequencer *sequencer);
