#include "profile/tally.h"

#include "base/workers.h"

#include <string.h>

void tally_init(struct tally *tally, struct tally_shape shape)
{
	*tally = (struct tally){ .shape = shape };
}

void tally_deinit(struct tally *tally)
{
	vector_deinit(&tally->words);
	hash_index_deinit(&tally->index);
}

static ALWAYS_INLINE u32 hash_key(const u64 *key, u32 words)
{
	u64 hash = 0;

	for (u32 i = 0; i < words; i++)
		hash = hash_mix(hash, key[i]);
	return (u32)hash;
}

static ALWAYS_INLINE bool same_key(const u64 *a, const u64 *b, u32 words)
{
	u64 difference = 0;

	for (u32 i = 0; i < words; i++)
		difference |= a[i] ^ b[i];
	return !difference;
}

/*
 * A large tally misses the cache twice for each entry: in the index, and then in the words. Each
 * pass over the batch starts the loads that the next one needs, so that the misses overlap.
 */
static ALWAYS_INLINE void add_batch(struct tally *tally, const u64 *entries, size_t count, u32 *ids,
				    const struct tally_shape shape)
{
	const size_t stride = tally_stride(shape), sums_at = tally_sums_at(shape);
	struct hash_index index = tally->index;
	u64 *const words = tally->words.items;
	u32 hashes[TALLY_BATCH];

	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_key(entries + i * stride, shape.key_words);
		__builtin_prefetch(&index.slots[hashes[i] & index.mask]);
	}
	for (size_t i = 0; i < count; i++) {
		const u32 id_plus_one = index.slots[hashes[i] & index.mask].id_plus_one;
		const u64 *likely_entry = words + (id_plus_one - !!id_plus_one) * stride;

		__builtin_prefetch(likely_entry);
		__builtin_prefetch(likely_entry + stride - 1);
	}
	for (size_t i = 0; i < count; i++) {
		const u64 *added = entries + i * stride;
		u32 found = hash_index_find(&index, hashes[i], id,
					    same_key(words + id * stride, added, shape.key_words));

		if (found == NO_ID) {
			found = index.count;
			hash_index_insert(&index, hashes[i], found);
			memcpy(words + found * stride, added, stride * sizeof(u64));
		} else {
			u64 *entry = words + found * stride;

			if (unlikely(added[shape.key_words] < entry[shape.key_words]))
				memcpy(entry, added, sums_at * sizeof(u64));
			for (size_t sum = sums_at; sum < stride; sum++)
				entry[sum] += added[sum];
		}
		if (ids)
			ids[i] = found;
	}
	tally->index = index;
	tally->count = index.count;
	tally->words.count = index.count * stride;
}

void tally_add(struct tally *tally, const u64 *entries, size_t count, u32 *ids)
{
	const struct tally_shape usual = { 3, 1, 2 }; /* the samples of a default report */

	if (!count)
		return;
	hash_index_reserve(&tally->index, tally->count + count);
	vector_reserve(&tally->words, count * tally_stride(tally->shape));
	/* With a constant shape, the compiler unrolls the loops over words. */
	if (memcmp(&tally->shape, &usual, sizeof(usual)) == 0)
		add_batch(tally, entries, count, ids, usual);
	else
		add_batch(tally, entries, count, ids, tally->shape);
}

u32 tally_find(const struct tally *tally, const u64 *key)
{
	const u32 words = tally->shape.key_words;

	return hash_index_find(&tally->index, hash_key(key, words), id,
			       same_key(tally_entry(tally, id), key, words));
}

struct merge_round {
	struct tally *const *tallies;
	size_t distance;
};

static void merge_pair(void *context, size_t pair, unsigned worker UNUSED)
{
	const struct merge_round *round = context;
	struct tally *into = round->tallies[2 * pair * round->distance];
	const struct tally *from = round->tallies[(2 * pair + 1) * round->distance];

	for (u32 done = 0; done < from->count; done += TALLY_BATCH)
		tally_add(into, tally_entry(from, done), MIN(from->count - done, TALLY_BATCH),
			  NULL);
}

void tally_merge(struct tally *const *tallies, size_t count, unsigned workers)
{
	for (struct merge_round round = { tallies, 1 }; round.distance < count;
	     round.distance *= 2) {
		const size_t pairs = (count + round.distance - 1) / (2 * round.distance);

		parallel_for(workers, pairs, merge_pair, &round);
	}
}
