#include "base/hash.h"

#include "base/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

u64 hash_bytes(const void *bytes, size_t length)
{
	return XXH3_64bits(bytes, length);
}

void hash_index_reserve(struct hash_index *index, size_t count)
{
	if (count < index->mask / 2)
		return;

	size_t capacity = 16;
	while (capacity / 2 <= count + 1)
		capacity *= 2;
	if (capacity > UINT32_MAX)
		out_of_memory();

	struct hash_index old = *index;
	index->slots = bulk_table(capacity * sizeof(*index->slots));
	index->mask = capacity - 1;
	index->count = 0;

	/* Whether a slot is taken is a coin toss, so gather those that are without a branch. */
	size_t taken = 0;
	for (size_t i = 0; old.slots && i <= old.mask; i++) {
		old.slots[taken] = old.slots[i];
		taken += old.slots[i].id_plus_one != 0;
	}
	for (size_t i = 0; i < taken; i++)
		hash_index_insert(index, old.slots[i].hash, old.slots[i].id_plus_one - 1);
	hash_index_deinit(&old);
}

void hash_index_deinit(struct hash_index *index)
{
	bulk_free(index->slots, ((size_t)index->mask + 1) * sizeof(*index->slots));
	*index = (struct hash_index){ 0 };
}
