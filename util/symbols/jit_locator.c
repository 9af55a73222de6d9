#include "symbols/jit_locator.h"

#include "symbols/jit/jitdump.h"

#include <sys/mman.h>

#define CACHED_REGIONS 64
#define CACHED_ANSWERS 4096

/* Whether one anonymous mapping is a copy of the program's text. */
struct region {
	const struct maps *maps;
	const struct mapping *mapping;
	const struct mapping *text; /* NULL if it is not */
};

struct cached_answer {
	const struct announced_dump *dumps;
	u64 address;
	struct jit_place place; /* its DSO is NULL if no dump has the address */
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

	if (region->maps != maps || region->mapping != mapping)
		*region = (struct region){
			.maps = maps,
			.mapping = mapping,
			.text = find_text(locator, maps, mapping),
		};
	return region;
}

/* A load from before the process began is in the dump of another that had its pid. */
static struct jit_place search_dumps(const struct jit_locator *locator,
				     const struct announced_dump *dumps, u64 process_start,
				     u64 address, u64 time)
{
	struct jit_place place = { .until = UINT64_MAX };

	for (; dumps && !place.dso; dumps = dumps->earlier) {
		const struct jitdump *dump =
			binary_timed_jitdump(binaries_get(locator->binaries, dumps->dso));

		if (!dump)
			continue;

		const struct jit_answer answer = jitdump_find(dump, address, time);
		place.since = MAX(place.since, answer.since);
		place.until = MIN(place.until, answer.until);
		if (answer.load && answer.load->time >= process_start) {
			place.dso = dumps->dso;
			place.address = answer.load->offset + (address - answer.load->address);
		}
	}
	return place;
}

static struct jit_place ask_dumps(struct jit_locator *locator, const struct dso *jit, u64 address,
				  u64 time)
{
	const struct announced_dump *dumps = jit->dumps;

	if (!dumps)
		return (struct jit_place){ .until = UINT64_MAX };
	if (!locator->answers)
		locator->answers = xcalloc(CACHED_ANSWERS, sizeof(*locator->answers));

	struct cached_answer *cached =
		&locator->answers[hash_mix((uintptr_t)dumps, address) % CACHED_ANSWERS];
	if (cached->dumps != dumps || cached->address != address || time < cached->place.since ||
	    time > cached->place.until)
		*cached = (struct cached_answer){ dumps, address,
						  search_dumps(locator, dumps, jit->process_start,
							       address, time) };
	return cached->place;
}

static bool is_in_jit_map(struct jit_locator *locator, const struct dso *jit, u64 address)
{
	return binary_claims(binaries_get(locator->binaries, jit), address);
}

struct jit_place jit_locate(struct jit_locator *locator, const struct maps *maps,
			    const struct mapping *mapping, u64 address, u64 time)
{
	const struct dso *jit = maps_heir(maps) ?: mapping->dso;
	struct jit_place place = ask_dumps(locator, jit, address, time);

	/* Each process that inherited the memory may have put code there. */
	while (!place.dso && jit != mapping->dso && !is_in_jit_map(locator, jit, address)) {
		const u64 until = place.until;

		jit = jit->ancestor ?: mapping->dso;
		place = ask_dumps(locator, jit, address, time);
		place.until = MIN(place.until, until);
	}
	if (place.dso)
		return place;

	const struct mapping *text = region_of(locator, maps, mapping)->text;
	const bool is_text = text && !is_in_jit_map(locator, jit, address);
	place.dso = is_text ? text->dso : jit;
	place.address = is_text ? address + text->bias : address;
	return place;
}
