/* A map from integers to integers, in insertion order. All zeros is an empty map. */
#pragma once

#include "base/hash.h"
#include "base/vector.h"

struct int_pair {
	u64 key;
	u64 value;
};

struct int_map {
	VECTOR(struct int_pair) pairs;
	struct hash_index index;
};

/* The value for `key`, or NULL. The pointer holds until the next insertion. */
static ALWAYS_INLINE u64 *int_map_find(const struct int_map *map, u64 key)
{
	const u32 found =
		hash_index_find(&map->index, hash_mix(0, key), id, map->pairs.items[id].key == key);

	return found == NO_ID ? NULL : &map->pairs.items[found].value;
}

/* The value for `key`, which is inserted as `initial` if it is new. */
static inline u64 *int_map_at(struct int_map *map, u64 key, u64 initial)
{
	u64 *value = int_map_find(map, key);

	if (value)
		return value;
	hash_index_add(&map->index, hash_mix(0, key), map->pairs.count);
	vector_push(&map->pairs, (struct int_pair){ key, initial });
	return &vector_last(&map->pairs).value;
}

static inline void int_map_deinit(struct int_map *map)
{
	vector_deinit(&map->pairs);
	hash_index_deinit(&map->index);
}
