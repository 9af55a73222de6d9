#include "session/reader/block.h"

#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

#define SLAB_SIZE (2 * MiB) /* one huge page */

void block_store_init(struct block_store *store)
{
	*store = (struct block_store){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

void block_store_deinit(struct block_store *store)
{
	vector_for_each(slab, &store->slabs)
		bulk_free(*slab, SLAB_SIZE);
	vector_deinit(&store->slabs);
	vector_deinit(&store->spare);
	for (size_t i = 0; i < ARRAY_SIZE(store->spills); i++)
		if (store->spills[i].size)
			close_descriptor(&store->spills[i].fd);
	pthread_mutex_destroy(&store->lock);
}

/* The one given back last, which is the likeliest to be in a cache. */
static u8 *take_buffer(struct block_store *store)
{
	LOCKED(&store->lock);
	if (!store->spare.count) {
		u8 *slab = bulk_zeroed(SLAB_SIZE);

		vector_push(&store->slabs, slab);
		for (size_t offset = 0; offset + BLOCK_BUFFER_SIZE <= SLAB_SIZE;
		     offset += BLOCK_BUFFER_SIZE)
			vector_push(&store->spare, slab + offset);
	}
	return store->spare.items[--store->spare.count];
}

static void give_back_buffer(struct block_store *store, struct block *block)
{
	LOCKED(&store->lock);
	if (!block->buffer)
		return;
	memory_allow(block->buffer, BLOCK_BUFFER_SIZE);
	vector_push(&store->spare, block->buffer);
	block->buffer = NULL;
}

struct block *block_create(struct block_store *store)
{
	struct block *block = xmalloc(sizeof(*block));

	*block = (struct block){
		.buffer = take_buffer(store),
		.start = BLOCK_HEADROOM,
		.end = BLOCK_HEADROOM,
		.walked = BLOCK_HEADROOM,
		.home_fd = -1,
	};
	return block;
}

void block_destroy(struct block_store *store, struct block *block)
{
	give_back_buffer(store, block);
	vector_deinit(&block->spans);
	free(block);
}

static bool spill_into(struct spill *spill, struct block *block)
{
	const size_t size = block->end - block->start;
	const u64 offset = spill->size;

	if (!spill->size)
		spill->fd = open_temporary();
	spill->size += BLOCK_BUFFER_SIZE;
	if (pwrite(spill->fd, block->buffer + block->start, size, (off_t)offset) != (ssize_t)size)
		return false;
	block->home_fd = spill->fd;
	block->home_offset = offset;
	block->spilled = true;
	return true;
}

void block_park(struct block_store *store, struct block *block, unsigned worker)
{
	/* Without room on disk, the block just stays in memory. */
	if (block->home_fd >= 0 || spill_into(&store->spills[worker], block))
		give_back_buffer(store, block);
}

bool block_unpark(struct block_store *store, struct block *block)
{
	const size_t size = block->end - block->start;

	if (block->buffer)
		return true;
	block->buffer = take_buffer(store);

	const ssize_t got = read_fully_at(block->home_fd, block->buffer + block->start, size,
					  block->home_offset);
	if (block->spilled)
		fallocate(block->home_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)block->home_offset, BLOCK_BUFFER_SIZE);
	return got == (ssize_t)size;
}
