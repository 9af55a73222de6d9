#include "machine/listings.h"

#include <string.h>

/* With more builds at one path than this, none is used. */
#define BUILDS_PER_PATH 256

static struct listing *listing_of(struct listings *listings, const char *name)
{
	const u32 id = pool_add(&listings->names, name, strlen(name));

	if (id == listings->all.count)
		vector_push(&listings->all, (struct listing){ 0 });
	return &listings->all.items[id];
}

static void describe(const struct listing *listing, struct dso *dso)
{
	const bool is_certain = listing->id_count == 1 && listing->variant_count <= 1;

	/* In this order, so that a worker never finds neither. */
	dso->candidates = is_certain || listing->id_count > BUILDS_PER_PATH ? NULL : listing->ids;
	dso->build_id = is_certain ? &listing->ids->id : NULL;
}

static void describe_all(const struct listing *listing)
{
	vector_for_each(dso, &listing->files)
		describe(listing, *dso);
}

void listings_add_id(struct listings *listings, const char *name, const struct build_id *id,
		     struct arena *arena)
{
	static const u8 no_id[BUILD_ID_LIMIT];
	struct listing *listing = listing_of(listings, name);

	if (listing->id_count > BUILDS_PER_PATH || memcmp(id->bytes, no_id, sizeof(no_id)) == 0)
		return;
	for (const struct listed_id *known = listing->ids; known; known = known->next)
		if (memcmp(known->id.bytes, id->bytes, BUILD_ID_LIMIT) == 0)
			return;

	const struct listed_id added = { *id, listing->ids };
	listing->ids = arena_copy(arena, &added, sizeof(added));
	listing->id_count++;
	describe_all(listing);
}

/*
 * Files that differ in their device or size can be told apart by looking at the listed builds. Of
 * the others only the last can be a listed one, since the recorder reads the ids when it ends.
 */
static void add_file(struct listings *listings, struct listing *listing, struct dso *dso,
		     u64 code_size)
{
	const u64 key[] = { listing - listings->all.items, dso->identity.major, dso->identity.minor,
			    code_size };
	const u32 variant = pool_add(&listings->variants, key, sizeof(key));

	if (variant < listings->file_of_variant.count) {
		struct dso **replaced =
			&listing->files.items[listings->file_of_variant.items[variant]];

		(*replaced)->build_id = NULL;
		(*replaced)->candidates = NULL;
		*replaced = dso;
		return;
	}
	vector_push(&listings->file_of_variant, listing->files.count);
	vector_push(&listing->files, dso);
	if (++listing->variant_count == 2)
		describe_all(listing);
}

void listings_add_dso(struct listings *listings, const char *name, struct dso *dso, u64 code_size)
{
	struct listing *listing = listing_of(listings, name);

	if (dso->identity.inode)
		add_file(listings, listing, dso, code_size);
	else
		vector_push(&listing->files, dso);
	describe(listing, dso);
}

void listings_deinit(struct listings *listings)
{
	vector_for_each(listing, &listings->all)
		vector_deinit(&listing->files);
	vector_deinit(&listings->all);
	vector_deinit(&listings->file_of_variant);
	pool_deinit(&listings->names);
	pool_deinit(&listings->variants);
}
