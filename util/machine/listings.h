/*
 * Which DSOs a recording's list of build ids describes. The list gives only a path with each id,
 * and several files may have been mapped from one path: in turn, or at once in different
 * containers.
 */
#pragma once

#include "base/int_map.h"
#include "machine/dso.h"

/* What is known under one path, or for the kernel under one short name. */
struct listing {
	const struct listed_id *ids; /* the distinct ones */
	u32 id_count;
	u32 variant_count;
	VECTOR(struct dso *) files; /* without those that another has replaced */
};

/* All zeros is empty. */
struct listings {
	struct pool names;
	VECTOR(struct listing) all; /* by id in `names` */
	struct pool variants;	    /* each is a listing, a device and a size of code */
	u32_vector file_of_variant; /* an index into that listing's `files` */
};

/* `arena` must last as long as the DSOs. */
void listings_add_id(struct listings *listings, const char *name, const struct build_id *id,
		     struct arena *arena);

/* For a new DSO whose mappings have no build id of their own. 0 if the size is not known. */
void listings_add_dso(struct listings *listings, const char *name, struct dso *dso, u64 code_size);

void listings_deinit(struct listings *listings);
