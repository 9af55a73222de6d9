/*
 * Cuts a stream of bytes into records, a block at a time. It skips the payloads that follow some
 * records, joins records that straddle blocks, and finds its way back after damage.
 */
#pragma once

#include "session/format/header.h"
#include "session/input/damage.h"
#include "session/input/stream.h"
#include "session/reader/block.h"

struct framer {
	const struct header *header;
	struct damage_log *damage;
	stream_vector *streams; /* which are told of their gaps */

	byte_vector carry; /* the unframed end of the previous block */
	u64 payload_left;
	bool searching;
	bool skipped_data; /* more than a header, since the owner last cleared this */
	struct input_position lost_since;

	/* Samples come in few sizes, once their call chains are taken off. Each is checked once. */
	size_t chain_offset; /* of the number of frames in a sample, if that is fixed */
	u64 vetted_sizes[RECORD_SIZE_LIMIT / 64 + 1];
};

/* Any function of the sample would be correct; this one has few values. */
static inline size_t framer_size_class(const struct framer *framer, const u8 *sample, size_t size)
{
	const size_t offset = framer->chain_offset;
	const u64 frames =
		offset + sizeof(u64) <= size ? load_u64(sample + offset, framer->header->swap) : 0;

	return frames <= size / sizeof(u64) ? size - frames * sizeof(u64) : size;
}

/* Whether a whole sample can be passed over without asking framer_next(). */
static inline bool framer_trusts(const struct framer *framer, const u8 *sample, size_t size)
{
	const size_t class = framer_size_class(framer, sample, size);

	return framer->vetted_sizes[class / 64] & BIT(class % 64);
}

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

/* Logs what was left unfinished unless that is `expected`, and frees the framer. */
void framer_end(struct framer *framer, struct input_position end, bool expected);
