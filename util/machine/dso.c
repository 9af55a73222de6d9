#include "machine/dso.h"

#include <string.h>

void dso_table_init(struct dso_table *table)
{
	*table = (struct dso_table){ 0 };
	dso_table_add(
		table,
		&(struct dso){ .kind = DSO_UNMAPPED, .name = "[unknown]", .path = "[unknown]" });
}

void dso_table_deinit(struct dso_table *table)
{
	vector_deinit(&table->all);
	hash_index_deinit(&table->index);
	pool_deinit(&table->names);
	arena_deinit(&table->arena);
}

/* Mappings that were listed from /proc have no generation. */
static bool same_file(const struct file_identity *a, const struct file_identity *b)
{
	return a->major == b->major && a->minor == b->minor && a->inode == b->inode &&
	       (a->generation == b->generation || !a->generation || !b->generation);
}

static bool describes(const struct dso *wanted, const struct dso *dso)
{
	return wanted->kind == dso->kind && wanted->origin == dso->origin &&
	       wanted->base == dso->base && wanted->size == dso->size &&
	       wanted->process_start == dso->process_start &&
	       wanted->reference_address == dso->reference_address &&
	       same_file(&wanted->identity, &dso->identity) &&
	       memcmp(&wanted->mapped_id, &dso->mapped_id, sizeof(dso->mapped_id)) == 0 &&
	       string_equal(wanted->path, dso->path);
}

static struct dso *find_or_add(struct dso_table *table, const struct dso *wanted)
{
	u64 hash = hash_bytes(wanted->path, strlen(wanted->path));

	hash = hash_mix(hash, hash_bytes(&wanted->mapped_id, sizeof(wanted->mapped_id)));
	hash = hash_mix(hash, wanted->identity.inode ^ wanted->base ^ wanted->process_start);

	const u32 found =
		hash_index_find(&table->index, hash, id, describes(wanted, table->all.items[id]));
	if (found != NO_ID)
		return table->all.items[found];

	struct dso *dso = arena_copy(&table->arena, wanted, sizeof(*wanted));
	dso->id = table->all.count;
	dso->name = pool_intern(&table->names, wanted->name);
	dso->path = pool_intern(&table->names, wanted->path);
	if (wanted->reference_symbol)
		dso->reference_symbol = pool_intern(&table->names, wanted->reference_symbol);
	if (dso->mapped_id.length)
		dso->build_id = &dso->mapped_id;
	hash_index_add(&table->index, hash, dso->id);
	vector_push(&table->all, dso);
	return dso;
}

struct dso *dso_table_add(struct dso_table *table, const struct dso *wanted)
{
	/* A file's mappings come one after the other. */
	if (!table->latest || !describes(wanted, table->latest))
		table->latest = find_or_add(table, wanted);
	return table->latest;
}
