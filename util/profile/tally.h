/*
 * Counting by integer keys. An entry is a run of words: the key; the rank of the first sample that
 * it counts; words that are kept from that sample; and sums.
 */
#pragma once

#include "base/hash.h"
#include "base/vector.h"

#define TALLY_BATCH 256

struct tally_shape {
	u32 key_words;
	u32 kept_words;
	u32 sum_words;
};

struct tally {
	struct tally_shape shape;
	u32 count;
	u64_vector words;
	struct hash_index index;
};

static inline u32 tally_stride(struct tally_shape shape)
{
	return shape.key_words + 1 + shape.kept_words + shape.sum_words;
}

static inline u32 tally_sums_at(struct tally_shape shape)
{
	return shape.key_words + 1 + shape.kept_words;
}

/* Holds until the next addition. */
static inline u64 *tally_entry(const struct tally *tally, u32 id)
{
	return tally->words.items + (size_t)id * tally_stride(tally->shape);
}

void tally_init(struct tally *tally, struct tally_shape shape);
void tally_deinit(struct tally *tally);

/* Adds up to TALLY_BATCH entries. `ids` may be NULL; else it gets the id of each. */
void tally_add(struct tally *tally, const u64 *entries, size_t count, u32 *ids);

/* NO_ID if the key is not there. */
u32 tally_find(const struct tally *tally, const u64 *key);

/* Adds all the tallies into the first, in parallel. The ids in each stay as they are. */
void tally_merge(struct tally *const *tallies, size_t count, unsigned workers);
