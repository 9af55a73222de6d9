/*
 * Cuts a stream of bytes into records, a block at a time. It skips the payloads that follow some
 * records, joins records that straddle blocks, and finds its way back after damage.
 */
#pragma once

#include "session/block.h"
#include "session/damage.h"
#include "session/header.h"

struct framer {
	const struct header *header;
	struct damage_log *damage;

	byte_vector carry; /* the unframed end of the previous block */
	u64 payload_left;
	bool searching;
	struct input_position lost_since;
};

/* Goes on into the next block. */
void framer_enter(struct framer *framer, struct block *block);

/* Whether a whole record starts at block->walked, which may first be moved past other bytes. */
bool framer_next(struct framer *framer, struct block *block, struct record_header *frame);

/* The next `size` bytes are a payload. */
static inline void framer_skip(struct framer *framer, u64 size)
{
	framer->payload_left = size;
}

/* Keeps the rest of the block for the next one. */
void framer_leave(struct framer *framer, const struct block *block);

/* Ends a stream, and logs what was left unfinished unless that is `expected`. */
void framer_end(struct framer *framer, struct input_position end, bool expected);

void framer_deinit(struct framer *framer);
