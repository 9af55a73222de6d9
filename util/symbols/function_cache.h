/*
 * One worker's cache from addresses to functions, quick enough for every branch of a recording.
 * Counting branches by function rather than by address leaves far fewer things to count.
 */
#pragma once

#include "symbols/binary.h"

#define FUNCTION_SETS BIT(15)
#define FUNCTIONS_PER_SET 4

/* An unused entry is all zeros, which rightly says that unmapped address 0 stands for itself. */
struct cached_function {
	u64 address;
	u32 dso;
	u32 offset; /* from the address that stands for the function */
};

struct function_cache {
	struct binaries *binaries;
	VECTOR(struct binary *) by_dso;
	struct cached_function sets[FUNCTION_SETS][FUNCTIONS_PER_SET]; /* the newest first */
};

struct function_cache *function_cache_create(struct binaries *binaries);
void function_cache_destroy(struct function_cache *cache);

/* In a DSO that was not added, each address stands for itself. */
void function_cache_add_dso(struct function_cache *cache, const struct dso *dso);

/* Makes the address the first of its set. */
void function_cache_fill(struct function_cache *cache, u32 dso, u64 address,
			 struct cached_function *set);

/* An address with the same symbol, or lack of one: as a rule, the start of the function. */
static inline u64 function_cache_get(struct function_cache *cache, u32 dso, u64 address)
{
	struct cached_function *set = cache->sets[hash_mix(dso, address) % FUNCTION_SETS];

	for (unsigned i = 0; i < FUNCTIONS_PER_SET; i++)
		if (set[i].address == address && set[i].dso == dso)
			return address - set[i].offset;
	function_cache_fill(cache, dso, address, set);
	return address - set->offset;
}
