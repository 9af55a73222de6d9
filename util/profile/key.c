#include "profile/key.h"

const struct key *const all_keys[] = {
	&key_pid,     &key_tgid,	&key_comm,     &key_comm_nodigit, &key_dso,
	&key_symbol,  &key_parent,	&key_cpu,      &key_socket,	  &key_srcline,
	&key_srcfile, &key_symbol_size, &key_dso_size, &key_cgroup,	  &key_cgroup_id,
	&key_time,    &key_addr,	&key_symoff,   &key_parallelism,  NULL,
};

void key_needs_add(struct key_needs *sum, const struct key_needs *needs)
{
	sum->facets.exact |= needs->facets.exact;
	sum->facets.first |= needs->facets.first;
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

u32 cell_measure_text(const struct cell *cell)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	cell->key->format(cell, &text);
	return text.count;
}
