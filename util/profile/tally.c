#include "profile/tally.h"

#include "base/workers.h"

#include <string.h>

/* A tally that gets this far seldom stops soon, so its index skips a few sizes. */
#define LARGE ((size_t)16000)
#define STAGE_LAG 48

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

#pragma GCC unroll 4
	for (u32 i = 0; i < words; i++)
		hash = (hash + key[i]) * HASH_MULTIPLIER;
	return (u32)hash_mix(hash >> 32, hash);
}

static ALWAYS_INLINE bool same_key(const u64 *a, const u64 *b, u32 words)
{
	u64 difference = 0;

#pragma GCC unroll 4
	for (u32 i = 0; i < words; i++)
		difference |= a[i] ^ b[i];
	return !difference;
}

/* Returns the entry's id. `guess` is that of the first entry with its hash, as of a moment ago. */
static ALWAYS_INLINE u32 add_entry(struct hash_index *index, u64 *words, const u64 *added, u32 hash,
				   u32 guess, const struct tally_shape shape)
{
	const size_t stride = tally_stride(shape), sums_at = tally_sums_at(shape);
	u32 found = guess;

	if (unlikely(guess == NO_ID || !same_key(words + guess * stride, added, shape.key_words))) {
		found = hash_index_find(index, hash, id,
					same_key(words + id * stride, added, shape.key_words));
		if (found == NO_ID) {
			memcpy(words + index->count * stride, added, stride * sizeof(u64));
			hash_index_insert(index, hash, index->count);
			return index->count - 1;
		}
	}

	u64 *entry = words + found * stride;
	if (unlikely(added[shape.key_words] < entry[shape.key_words]))
		memcpy(entry, added, sums_at * sizeof(u64));
#pragma GCC unroll 2
	for (size_t sum = sums_at; sum < stride; sum++)
		entry[sum] += added[sum];
	return found;
}

/*
 * A large tally misses the cache twice for each entry: in the index, and then in the words. So each
 * entry passes three stages, some turns of the loop apart, and each starts the next one's load.
 */
static ALWAYS_INLINE void add_batch(struct tally *tally, const u64 *entries, size_t count, u32 *ids,
				    const struct tally_shape shape)
{
	const size_t stride = tally_stride(shape);
	const size_t lag = MIN(count, STAGE_LAG);
	struct hash_index index = tally->index;
	u64 *const words = tally->words.items;
	u32 hashes[TALLY_BATCH], guesses[TALLY_BATCH];

	/* NOLINTBEGIN(clang-analyzer-core.*): each stage reads what an earlier turn wrote */
	for (size_t turn = 0; turn < count + 2 * lag; turn++) {
		const size_t probed = turn - lag, added = probed - lag; /* these wrap at first */

		if (turn < count) {
			hashes[turn] = hash_key(entries + turn * stride, shape.key_words);
			__builtin_prefetch(&index.slots[hashes[turn] & index.mask]);
		}
		if (probed < count) {
			guesses[probed] = hash_index_find(&index, hashes[probed], id, true);

			const u64 *entry = words + MIN(guesses[probed], index.count) * stride;
			__builtin_prefetch(entry, 1);
			__builtin_prefetch(entry + stride - 1, 1);
		}
		if (added < count)
			guesses[added] = add_entry(&index, words, entries + added * stride,
						   hashes[added], guesses[added], shape);
	}
	/* NOLINTEND(clang-analyzer-core.*) */
	if (ids)
		memcpy(ids, guesses, count * sizeof(*ids));
	tally->index = index;
	tally->count = index.count;
	tally->words.count = index.count * stride;
}

void tally_add(struct tally *tally, const u64 *entries, size_t count, u32 *ids)
{
	const struct tally_shape usual = { 3, 1, 2 }; /* the samples of a default report */

	if (!count)
		return;
	hash_index_reserve(&tally->index,
			   MAX(tally->count + count, tally->count > LARGE ? 15 * LARGE : 0));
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
