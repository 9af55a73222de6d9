/*
 * Counters that are read with a sample, as in leader sampling. Each that has moved since its last
 * reading gives a sample of its own event, weighted by how far.
 *
 * That takes two steps. The serial one writes over each value how far it has moved; then any worker
 * can make the samples.
 */
#pragma once

#include "session/format/header.h"
#include "session/format/read_block.h"
#include "session/input/damage.h"
#include "session/input/stream.h"
#include "session/reader/sink.h"

struct counter {
	u64 id;
	s32 tid;	 /* 0 unless it is inherited, and so counts in each thread on its own */
	u32 gaps;	 /* in the input, before its last reading */
	u64 value, time; /* of its last reading; the time is 0 if none was recorded */
};

struct counters {
	const struct header *header;
	struct damage_log *damage;
	const stream_vector *streams;
	VECTOR(struct counter) all;
	struct hash_index index;
};

/* The counters in a SAMPLE record of an event that reads them, up to the limit. */
struct read_block counters_of_record(const struct event *event, const u8 *record, size_t size,
				     bool swap);

/* The first step. It must get the records of each counter in order. */
void counters_advance(struct counters *counters, const struct event *event, u8 *record, size_t size,
		      struct input_position position);

void counters_deinit(struct counters *counters);

/*
 * The second step: fills `samples` from `leaders`, starting with the one at `first`, for as long as
 * there is room. Returns where to go on.
 */
size_t counters_expand(const struct event_list *events, const struct sample_batch *leaders,
		       size_t first, struct sample_batch *samples);
