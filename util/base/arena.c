#include "base/arena.h"

#include "base/memory.h"

#include <stdalign.h>
#include <string.h>

#define FIRST_BLOCK 512
#define LARGEST_BLOCK (2 * MiB)

struct arena_block {
	struct arena_block *older;
	size_t size; /* this header included */
};

static void *take(struct arena *arena, size_t size, size_t alignment)
{
	struct arena_block *block = arena->newest;
	size_t start = (arena->used + alignment - 1) & -alignment;

	if (!block || start + size > block->size) {
		const size_t usual = block ? MIN(block->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
		const size_t block_size = MAX(usual, sizeof(*block) + size);

		block = bulk_zeroed(block_size);
		*block = (struct arena_block){ arena->newest, block_size };
		arena->newest = block;
		start = sizeof(*block);
	}
	arena->used = start + size;
	return (char *)block + start;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	return take(arena, size, size % alignof(max_align_t) ? alignof(u64) : alignof(max_align_t));
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	void *copy = arena_alloc(arena, size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
	return memcpy(take(arena, length + 1, 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *string)
{
	return arena_string(arena, string, strlen(string));
}

void arena_deinit(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		bulk_free(block, block->size);
	}
}
