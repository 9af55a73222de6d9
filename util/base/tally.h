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

/* An entry of one of several tallies. */
struct tally_ref {
	u32 tally, id;
};

struct tally {
	struct tally_shape shape;
	u32 count;
	u64_vector words;
	struct hash_index index;
	struct tally_ref *firsts; /* after tallies_merge(), by id: where the entry's sums are */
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

/* NO_ID for an entry of another tally. */
static inline u32 tally_id_of(const struct tally *tally, const u64 *entry)
{
	const size_t word = ((uintptr_t)entry - (uintptr_t)tally->words.items) / sizeof(u64);

	return word < tally->words.count ? word / tally_stride(tally->shape) : NO_ID;
}

void tally_init(struct tally *tally, struct tally_shape shape);
void tally_deinit(struct tally *tally);

/* Adds up to TALLY_BATCH entries. `ids` may be NULL; else it gets the id of each. */
void tally_add(struct tally *tally, const u64 *entries, size_t count, u32 *ids);

/* NO_ID if the key is not there. */
u32 tally_find(const struct tally *tally, const u64 *key);

/*
 * Adds each entry to the first that has its key, in the earliest tally that has one. Nothing is
 * moved, so the ids in each tally stay as they are.
 */
void tallies_merge(struct tally *const *tallies, size_t count, unsigned workers);

/* After that: whether an entry of the tally at this position stands for all that have its key. */
static inline bool tally_entry_is_first(const struct tally *tally, u32 position, u32 id)
{
	return tally->firsts[id].tally == position;
}
