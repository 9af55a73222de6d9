#include "profile/keys/key.h"

#include "base/escape.h"

const struct key *const all_keys[] = {
	&key_pid,
	&key_tgid,
	&key_comm,
	&key_comm_nodigit,
	&key_dso,
	&key_symbol,
	&key_parent,
	&key_cpu,
	&key_socket,
	&key_srcline,
	&key_srcfile,
	&key_local_weight,
	&key_weight,
	&key_transaction,
	&key_trace,
	&key_symbol_size,
	&key_dso_size,
	&key_cgroup,
	&key_cgroup_id,
	&key_ipc_null,
	&key_time,
	&key_code_page_size,
	&key_local_ins_lat,
	&key_ins_lat,
	&key_local_p_stage_cyc,
	&key_p_stage_cyc,
	&key_addr,
	&key_local_retire_lat,
	&key_retire_lat,
	&key_simd,
	&key_symoff,
	&key_parallelism,
	&key_dso_from,
	&key_dso_to,
	&key_symbol_from,
	&key_symbol_to,
	&key_mispredict,
	&key_in_tx,
	&key_abort,
	&key_cycles,
	&key_srcline_from,
	&key_srcline_to,
	&key_ipc_lbr,
	&key_addr_from,
	&key_addr_to,
	&key_symbol_daddr,
	&key_symbol_iaddr,
	&key_dso_daddr,
	&key_locked,
	&key_tlb,
	&key_mem,
	&key_snoop,
	&key_dcacheline,
	&key_phys_daddr,
	&key_data_page_size,
	&key_blocked,
	NULL,
};

const struct key *key_named(const char *name)
{
	const struct key *const *key = all_keys;

	while (*key && !string_equal((*key)->name, name))
		key++;
	return *key;
}

void key_needs_add(struct key_needs *sum, const struct key_needs *needs)
{
	sum->facets.exact |= needs->facets.exact;
	sum->facets.first |= needs->facets.first;
	sum->facets.summed |= needs->facets.summed;
	sum->symbols |= needs->symbols;
	sum->lines |= needs->lines;
	sum->parents |= needs->parents;
}

void cell_add_name(const struct cell *cell, struct text *out, size_t cell_start, const char *name)
{
	const size_t used = out->count - cell_start;

	text_add_fitted(out, name,
			cell->width && cell->width >= used ? cell->width - used : SIZE_MAX);
}

struct cell cell_at(const struct cell *cell, const struct key *key, enum site site,
		    struct point *storage)
{
	struct cell moved = *cell;

	moved.key = key;
	if (site == SITE_OWN)
		return moved;
	*storage = point_at(cell->namer, cell->point, site);
	if (key->needs.lines)
		storage->place.source = place_source(cell->namer, &storage->place);
	moved.point = storage;
	return moved;
}

struct identity cell_identify_alike(const struct cell *cell UNUSED)
{
	return (struct identity){ 0 };
}

struct sort_value cell_order_ascending(const struct cell *cell)
{
	const struct identity identity = cell->key->identify(cell);

	return (struct sort_value){ .number = cell->key->narrow ? identity.id : identity.number };
}

struct sort_value cell_order_descending(const struct cell *cell)
{
	return (struct sort_value){ .number = ~cell_order_ascending(cell).number };
}

u32 cell_measure_text(const struct cell *cell)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	cell->key->format(cell, &text);
	return text.count;
}
