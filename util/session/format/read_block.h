/* The values of counters, as a sample or a READ record holds them. */
#pragma once

#include "session/format/event.h"

struct read_block {
	u64 time_enabled, time_running; /* 0 if not recorded */
	size_t count;

	const u8 *counters;
	u8 counter_size, id_offset, lost_offset; /* an offset is 0 for what is not recorded */
	bool swap;
};

struct counter_value {
	u64 value;
	u64 id, lost; /* 0 if not recorded */
};

/* Takes a block of this format from the cursor. If that fails, it has no counters. */
static ALWAYS_INLINE struct read_block read_block_take(struct cursor *cursor, u64 format)
{
	struct read_block block = { .counters = cursor->at, .swap = cursor->swap };
	const u64 first_word = cursor_u64(cursor);

	block.time_enabled = format & READ_TIME_ENABLED ? cursor_u64(cursor) : 0;
	block.time_running = format & READ_TIME_RUNNING ? cursor_u64(cursor) : 0;

	/* A group has its size first and its counters last. A sole counter encloses the times. */
	const bool is_group = format & READ_GROUP;
	const u8 head_size = is_group ? sizeof(u64) : (size_t)(cursor->at - block.counters);

	block.counter_size = head_size;
	block.id_offset = place_field(format, READ_ID, &block.counter_size);
	block.lost_offset = place_field(format, READ_LOST, &block.counter_size);
	if (is_group)
		block.counters = cursor_array(cursor, first_word, block.counter_size);
	else
		cursor_bytes(cursor, block.counter_size - head_size);
	block.count = cursor->failed ? 0 : is_group ? first_word : 1;
	return block;
}

static inline struct counter_value read_block_counter(const struct read_block *block, size_t index)
{
	const u8 *counter = block->counters + index * block->counter_size;

	return (struct counter_value){
		.value = load_u64(counter, block->swap),
		.id = block->id_offset ? load_u64(counter + block->id_offset, block->swap) : 0,
		.lost = block->lost_offset ? load_u64(counter + block->lost_offset, block->swap)
					   : 0,
	};
}

/* Only for a block in bytes that are ours to change. */
static inline void read_block_overwrite(const struct read_block *block, size_t index, u64 value)
{
	*(unaligned_u64 *)(block->counters + index * block->counter_size) =
		block->swap ? bswap_64(value) : value;
}
