#include "base/tally.h"

#include "base/workers.h"

#include <string.h>

/* A tally that gets this far seldom stops soon, so its index skips a few sizes. */
#define LARGE ((size_t)16000)
#define FILLS_HUGE_PAGE ((size_t)128000)
#define STAGE_LAG 48
/* Merging fewer batches than this takes less time than starting a thread. */
#define BATCHES_PER_THREAD 16

void tally_init(struct tally *tally, struct tally_shape shape)
{
	*tally = (struct tally){ .shape = shape };
}

void tally_deinit(struct tally *tally)
{
	vector_deinit(&tally->words);
	hash_index_deinit(&tally->index);
	if (tally->firsts)
		bulk_free(tally->firsts, tally->count * sizeof(*tally->firsts));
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

static ALWAYS_INLINE void fold(u64 *entry, const u64 *added, const struct tally_shape shape)
{
	const size_t rank_at = shape.key_words, sums_at = tally_sums_at(shape);

	if (unlikely(added[rank_at] < entry[rank_at]))
		memcpy(entry + rank_at, added + rank_at, (sums_at - rank_at) * sizeof(u64));
#pragma GCC unroll 2
	for (size_t sum = sums_at; sum < tally_stride(shape); sum++)
		entry[sum] += added[sum];
}

/* Returns the entry's id. `guess` is that of the first entry with its hash, as of a moment ago. */
static ALWAYS_INLINE u32 add_entry(struct hash_index *index, u64 *words, const u64 *added, u32 hash,
				   u32 guess, const struct tally_shape shape)
{
	const size_t stride = tally_stride(shape);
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
	fold(words + found * stride, added, shape);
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
			   MAX(tally->count + count, tally->count > LARGE ? FILLS_HUGE_PAGE : 0));
	vector_reserve(&tally->words, count * tally_stride(tally->shape));
	/* With a constant shape, the compiler unrolls the loops over words. */
	if (memcmp(&tally->shape, &usual, sizeof(usual)) == 0)
		add_batch(tally, entries, count, ids, usual);
	else
		add_batch(tally, entries, count, ids, tally->shape);
}

static u32 find_hashed(const struct tally *tally, const u64 *key, u32 hash)
{
	return hash_index_find(&tally->index, hash, id,
			       same_key(tally_entry(tally, id), key, tally->shape.key_words));
}

u32 tally_find(const struct tally *tally, const u64 *key)
{
	return find_hashed(tally, key, hash_key(key, tally->shape.key_words));
}

/* The merge of one tally into those before it. Its keys differ, so no two entries meet. */
struct merge {
	struct tally *const *tallies;
	u32 position;
};

/* An entry whose key no tally has shown so far. */
struct orphan {
	u32 id, hash;
};

/* Adds to one earlier tally the orphans whose keys it has, and returns how many are left. */
static size_t adopt(const struct merge *merge, u32 earlier, const struct tally *own,
		    struct orphan *orphans, size_t count)
{
	const struct tally *tally = merge->tallies[earlier];
	const struct hash_index *index = &tally->index;
	size_t left = 0;

	if (!tally->count)
		return count;
	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(&index->slots[orphans[i].hash & index->mask]);
	for (size_t i = 0; i < count; i++) {
		const u32 guess = hash_index_find(index, orphans[i].hash, id, true);
		const u64 *entry = tally_entry(tally, guess == NO_ID ? 0 : guess);

		__builtin_prefetch(entry);
		__builtin_prefetch(entry + tally_stride(own->shape) - 1);
	}
	for (size_t i = 0; i < count; i++) {
		const u32 found =
			find_hashed(tally, tally_entry(own, orphans[i].id), orphans[i].hash);

		if (found == NO_ID) {
			orphans[left++] = orphans[i];
			continue;
		}
		fold(tally_entry(tally, found), tally_entry(own, orphans[i].id), own->shape);
		own->firsts[orphans[i].id] = (struct tally_ref){ earlier, found };
	}
	return left;
}

static void merge_batch(void *context, size_t batch, unsigned worker UNUSED)
{
	const struct merge *merge = context;
	const struct tally *own = merge->tallies[merge->position];
	const u32 end = MIN(own->count, (batch + 1) * TALLY_BATCH);
	struct orphan orphans[TALLY_BATCH];
	size_t count = 0;

	for (u32 id = batch * TALLY_BATCH; id < end; id++) {
		own->firsts[id] = (struct tally_ref){ merge->position, id };
		if (merge->position)
			orphans[count++] = (struct orphan){ id, hash_key(tally_entry(own, id),
									 own->shape.key_words) };
	}
	for (u32 earlier = 0; count && earlier < merge->position; earlier++)
		count = adopt(merge, earlier, own, orphans, count);
}

void tallies_merge(struct tally *const *tallies, size_t count, unsigned workers)
{
	for (struct merge merge = { tallies }; merge.position < count; merge.position++) {
		struct tally *own = tallies[merge.position];
		const size_t batches = howmany(own->count, TALLY_BATCH);
		const unsigned threads =
			merge.position ? MIN(workers, 1 + batches / BATCHES_PER_THREAD) : 1;

		own->firsts = bulk_grow(NULL, 0, own->count * sizeof(*own->firsts));
		parallel_for(threads, batches, merge_batch, &merge);
	}
}
