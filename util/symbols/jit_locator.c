#include "symbols/jit_locator.h"

#include "symbols/jit/jitdump.h"

#include <sys/mman.h>

#define CACHED_REGIONS 64
#define CACHED_ANSWERS 4096

/* What may explain the code of one anonymous mapping. */
struct region {
	const struct maps *maps;
	const struct mapping *mapping;
	const struct dso *dump_dso;
	const struct jitdump *dump;
	const struct mapping *text; /* of the program, where the region is a copy of it */
};

struct cached_answer {
	const struct jitdump *dump;
	u64 address;
	struct jit_answer answer;
};

struct jit_locator {
	struct binaries *binaries;
	struct region regions[CACHED_REGIONS];
	struct cached_answer *answers; /* NULL until there is a dump */
};

struct jit_locator *jit_locator_create(struct binaries *binaries)
{
	struct jit_locator *locator = xcalloc(1, sizeof(*locator));

	locator->binaries = binaries;
	return locator;
}

void jit_locator_destroy(struct jit_locator *locator)
{
	if (locator)
		free(locator->answers);
	free(locator);
}

/*
 * Recordings do not show unmapping, so memory where a library was may hold anything. But a program
 * cannot unload itself: what runs at the addresses of its code is that code.
 */
static bool is_copy_of(const struct jit_locator *locator, const struct mapping *region,
		       const struct mapping *text)
{
	return text && text->dso->kind == DSO_FILE && text->protection & PROT_EXEC &&
	       binary_is_program_text(binaries_get(locator->binaries, text->dso),
				      region->start + text->bias, region->end + text->bias);
}

/* If the text was moved before the recording began, only the rest of it is there, on each side. */
static const struct mapping *find_text(const struct jit_locator *locator, const struct maps *maps,
				       const struct mapping *region)
{
	const struct mapping *const candidates[] = {
		region->covered,
		maps_find(maps, region->start - 1).mapping,
		maps_find(maps, region->end).mapping,
	};

	for (size_t i = 0; i < ARRAY_SIZE(candidates); i++) {
		if (is_copy_of(locator, region, candidates[i]))
			return candidates[i];
	}
	return NULL;
}

static const struct region *region_of(struct jit_locator *locator, const struct maps *maps,
				      const struct mapping *mapping)
{
	struct region *region = &locator->regions[hash_mix(0, (uintptr_t)mapping) % CACHED_REGIONS];
	const struct dso *dump = mapping->dso->jitdump;

	if (region->maps != maps || region->mapping != mapping || region->dump_dso != dump)
		*region = (struct region){
			.maps = maps,
			.mapping = mapping,
			.dump_dso = dump,
			.dump = dump ? binary_timed_jitdump(binaries_get(locator->binaries, dump))
				     : NULL,
			.text = find_text(locator, maps, mapping),
		};
	return region;
}

static struct jit_answer ask_dump(struct jit_locator *locator, const struct jitdump *dump,
				  u64 address, u64 time)
{
	if (!locator->answers)
		locator->answers = xcalloc(CACHED_ANSWERS, sizeof(*locator->answers));

	struct cached_answer *cached = &locator->answers[hash_mix(0, address) % CACHED_ANSWERS];
	if (cached->dump != dump || cached->address != address || time < cached->answer.since ||
	    time > cached->answer.until)
		*cached =
			(struct cached_answer){ dump, address, jitdump_find(dump, address, time) };
	return cached->answer;
}

static bool is_in_jit_map(struct jit_locator *locator, const struct dso *jit, u64 address)
{
	const struct symbol *symbol =
		symtab_find(binary_symtab(binaries_get(locator->binaries, jit)), address);

	return symbol && !symbol->made_up;
}

struct jit_place jit_locate(struct jit_locator *locator, const struct maps *maps,
			    const struct mapping *mapping, u64 address, u64 time)
{
	const struct region *region = region_of(locator, maps, mapping);
	const struct jit_answer answer = region->dump
						 ? ask_dump(locator, region->dump, address, time)
						 : (struct jit_answer){ .until = UINT64_MAX };
	struct jit_place place = { mapping->dso, address, answer.since, answer.until };

	if (answer.load) {
		place.dso = region->dump_dso;
		place.address = answer.load->offset + (address - answer.load->address);
	} else if (region->text && !is_in_jit_map(locator, mapping->dso, address)) {
		place.dso = region->text->dso;
		place.address = address + region->text->bias;
	}
	return place;
}
