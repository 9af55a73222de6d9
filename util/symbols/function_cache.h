/*
 * One worker's way from an address to its function, quick enough for every branch of a recording.
 * Counting branches by function rather than by address leaves far fewer things to count.
 */
#pragma once

#include "symbols/symtab.h"

#define CACHED_FUNCTION_BITS 16

/* All zeros is true too: address 0, where nothing is mapped, stands for itself. */
struct cached_function {
	u64 address;
	u32 dso;
	u32 offset; /* from the address that stands for the function */
};

struct function_cache {
	struct binaries *binaries;
	VECTOR(struct binary *) by_dso;
	struct cached_function entries[BIT(CACHED_FUNCTION_BITS)];
};

struct function_cache *function_cache_create(struct binaries *binaries);
void function_cache_destroy(struct function_cache *cache);

/* In a DSO that was not added, each address stands for itself. */
void function_cache_add_dso(struct function_cache *cache, const struct dso *dso);

void function_cache_fill(struct function_cache *cache, u32 dso, u64 address,
			 struct cached_function *entry);

/* An address with the same symbol, or lack of one: as a rule, the start of the function. */
static inline u64 function_cache_get(struct function_cache *cache, u32 dso, u64 address)
{
	struct cached_function *entry =
		&cache->entries[hash_mix(dso, address) % ARRAY_SIZE(cache->entries)];

	if (unlikely(entry->address != address || entry->dso != dso))
		function_cache_fill(cache, dso, address, entry);
	return address - entry->offset;
}
