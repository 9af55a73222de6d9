#include "symbols/function_cache.h"

#include <string.h>

struct function_cache *function_cache_create(struct binaries *binaries)
{
	struct function_cache *cache = bulk_table(sizeof(*cache));

	cache->binaries = binaries;
	return cache;
}

void function_cache_destroy(struct function_cache *cache)
{
	vector_deinit(&cache->by_dso);
	bulk_free(cache, sizeof(*cache));
}

void function_cache_add_dso(struct function_cache *cache, const struct dso *dso)
{
	while (cache->by_dso.count <= dso->id)
		vector_push(&cache->by_dso, NULL);
	cache->by_dso.items[dso->id] = binaries_get(cache->binaries, dso);
}

NOINLINE void function_cache_fill(struct function_cache *cache, u32 dso, u64 address,
				  struct cached_function *set)
{
	memmove(set + 1, set, (FUNCTIONS_PER_SET - 1) * sizeof(*set));
	*set = (struct cached_function){ address, dso, 0 };
	if (dso >= cache->by_dso.count || !cache->by_dso.items[dso])
		return;

	const struct symtab *symtab = binary_symtab(cache->by_dso.items[dso]);
	const struct symbol *symbol = symtab_find(symtab, address);
	/* The start of a symbol cannot stand for it if one nested within has that address. */
	if (symbol && address - symbol->start <= UINT32_MAX &&
	    symtab_find(symtab, symbol->start) == symbol)
		set->offset = address - symbol->start;
}
