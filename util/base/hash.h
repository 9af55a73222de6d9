/*
 * The one hash table: an index over an array that the caller keeps. It maps a hash to positions in
 * that array, and the caller's comparison is inlined into the probe. All zeros is an empty index.
 */
#pragma once

#include "base/types.h"

struct hash_slot {
	u32 hash;
	u32 id_plus_one; /* 0: free */
};

struct hash_index {
	struct hash_slot *slots;
	u32 mask;
	u32 count;
};

#define HASH_MULTIPLIER 0x9e3779b97f4a7c15 /* 2^64 over the golden ratio */

/* Folds one more word into a hash; start from 0. */
static inline u64 hash_mix(u64 hash, u64 word)
{
	const u64 product = (hash ^ word ^ 0x2d358dccaa6c78a5) * HASH_MULTIPLIER;

	/* The top of a product depends on all the bits below it, and tables look at the bottom. */
	return __builtin_bswap64(product);
}

u64 hash_bytes(const void *bytes, size_t length);

/* Yields the id with this hash for which `matches`, an expression of `id`, holds; else NO_ID. */
#define hash_index_find(index, hash_value, id, matches)                                            \
	({                                                                                         \
		const struct hash_index *const index_ = (index);                                   \
		const u32 hash_ = (u32)(hash_value);                                               \
		u32 id = NO_ID;                                                                    \
		for (u32 at_ = hash_; index_->slots; at_++) {                                      \
			const struct hash_slot slot_ = index_->slots[at_ & index_->mask];          \
			id = slot_.id_plus_one - 1;                                                \
			if (id == NO_ID || (slot_.hash == hash_ && (matches)))                     \
				break;                                                             \
		}                                                                                  \
		id;                                                                                \
	})

/* Starts to load the slot at which a search for this hash will begin. */
static inline void hash_index_prefetch(const struct hash_index *index, u64 hash)
{
	__builtin_prefetch(&index->slots[(u32)hash & index->mask]);
}

/* Makes room for `count` ids in all. */
void hash_index_reserve(struct hash_index *index, size_t count);

/* There must be room. */
static inline void hash_index_insert(struct hash_index *index, u64 hash, u32 id)
{
	u32 at = (u32)hash & index->mask;

	while (index->slots[at].id_plus_one)
		at = (at + 1) & index->mask;
	index->slots[at] = (struct hash_slot){ (u32)hash, id + 1 };
	index->count++;
}

static inline void hash_index_add(struct hash_index *index, u64 hash, u32 id)
{
	if (unlikely(index->count >= index->mask / 2))
		hash_index_reserve(index, (size_t)index->count + 1);
	hash_index_insert(index, hash, id);
}

void hash_index_deinit(struct hash_index *index);
