/*
 * An address space as it stood at one moment: a stack of immutable layers, newest first, each a
 * sorted array of mappings that do not overlap. Adding a mapping yields a new `struct maps` and
 * leaves the old one valid, so history and forks cost a pointer, and readers need no lock.
 * NULL is the empty address space.
 */
#pragma once

#include "machine/dso.h"

struct mapping {
	u64 start, end;
	u64 bias;	       /* address + bias is the address within the DSO */
	const struct dso *dso; /* NULL: a hole, where something was unmapped */
	u64 file_offset;
	u32 protection; /* PROT_* */
	u32 flags;	/* MAP_* */
	/* Of a DSO_JIT: the file's mapping that it replaced, if any. */
	const struct mapping *covered;
};

/* The answer to a lookup, which is the same for every address from `first` to `last`. */
struct map_range {
	u64 first, last;
	const struct mapping *mapping; /* NULL if nothing is mapped */
};

struct maps;

/* The mapping is copied, and hides whatever it overlaps. */
const struct maps *maps_add(struct arena *arena, const struct maps *maps,
			    const struct mapping *mapping);

/*
 * What a child starts with. May replace `*parent` by an equal space that is cheaper to search.
 * `heir` is the child's own DSO_JIT, if the parent has one.
 */
const struct maps *maps_fork(struct arena *arena, const struct maps **parent,
			     const struct dso *heir);

/* That DSO, or NULL. The mappings that were inherited still have an ancestor's. */
const struct dso *maps_heir(const struct maps *maps);

struct map_range maps_find(const struct maps *maps, u64 address);

static inline u64 mapping_address(const struct mapping *mapping, u64 address)
{
	return mapping ? address + mapping->bias : address;
}
