/* A piece of the input in memory, and the buffers that such pieces take turns in. */
#pragma once

#include "base/workers.h"
#include "session/reader/order.h"

#define BLOCK_SIZE (256 * KiB)
/* Room before the bytes, for the start of a record that the previous block cut in two. */
#define BLOCK_HEADROOM (64 * KiB)
#define BLOCK_BUFFER_SIZE (BLOCK_HEADROOM + BLOCK_SIZE)

/* Samples that follow one another with no other record between them. */
struct span {
	u32 start, end;
	u64 samples_before;
	struct order_point point;
};

struct block {
	u8 *buffer;	   /* NULL while the block is parked */
	size_t start, end; /* of the bytes in the buffer */
	size_t walked;	   /* where the first record that is not yet framed starts */
	VECTOR(struct span) spans;

	struct input_position position; /* of buffer + BLOCK_HEADROOM */
	bool inflated;			/* then all its records share that position */
	bool ends_stream;
	int read_error;

	/* Where buffer + start can be read again; fd -1 if nowhere. */
	int home_fd;
	u64 home_offset;
	bool spilled; /* that home is the temporary file */
};

/* A temporary file for blocks that have to wait and cannot be read again. */
struct spill {
	int fd; /* once `size` is not 0; -1 if it could not be made */
	u64 size;
};

/* Any thread may use it. */
struct block_store {
	pthread_mutex_t lock;
	VECTOR(u8 *) slabs;
	VECTOR(u8 *) spare;
	struct spill spills[WORKER_LIMIT]; /* by worker, since writers of one file take turns */
};

void block_store_init(struct block_store *store);
void block_store_deinit(struct block_store *store);

struct block *block_create(struct block_store *store);
void block_destroy(struct block_store *store, struct block *block);

/* Where to append, up to the end of the buffer. Call block_appended() afterwards. */
static inline u8 *block_room(struct block *block)
{
	memory_allow(block->buffer + block->end, BLOCK_BUFFER_SIZE - block->end);
	return block->buffer + block->end;
}

static inline void block_appended(struct block *block, size_t size)
{
	block->end += size;
	memory_forbid(block->buffer + block->end, BLOCK_BUFFER_SIZE - block->end);
}

/* Gives up the buffer of a block that has to wait. Its bytes go to a temporary file if need be. */
void block_park(struct block_store *store, struct block *block, unsigned worker);

/* Gets the bytes back. False if they are gone, as when the file has shrunk. */
bool block_unpark(struct block_store *store, struct block *block);

/* Each header says where the next is, so the processor cannot look ahead by itself. */
static ALWAYS_INLINE void prefetch_ahead(const u8 *record, size_t size)
{
	const size_t distance = 2 * KiB, line = 64;

	__builtin_prefetch(record + distance);
	for (size_t at = line; size < distance && at < size; at += line)
		__builtin_prefetch(record + distance + at);
}

static inline struct input_position block_position(const struct block *block, size_t at)
{
	struct input_position position = block->position;

	if (!block->inflated)
		position.offset += at - BLOCK_HEADROOM;
	return position;
}
