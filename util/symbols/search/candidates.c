#include "symbols/search/candidates.h"

static bool maps_range(const struct dso *dso, u64 offset, u64 size)
{
	static const u64 page_sizes[] = { 4 * KiB, 16 * KiB, 64 * KiB };

	for (const u64 *page = page_sizes; page < page_sizes + ARRAY_SIZE(page_sizes); page++)
		if (dso->code_offset == offset - offset % *page &&
		    dso->code_size == roundup(offset % *page + size, *page))
			return true;
	return false;
}

static bool has_shape_of(const struct elf_file *file, const struct dso *dso)
{
	vector_for_each(load, &file->loads) {
		const GElf_Phdr *last = &vector_last(&file->loads);
		const u64 whole = last->p_vaddr + last->p_memsz - load->p_vaddr;

		/* A loader maps the first segment with room for all, and then the others over it.
		 */
		if (load->p_flags & PF_X &&
		    (maps_range(dso, load->p_offset, load->p_memsz) ||
		     (load == file->loads.items && maps_range(dso, load->p_offset, whole))))
			return true;
	}
	return false;
}

/* NULL if none fits, if several do, or if one that is not at hand might. */
static const struct build_id *only_fit(const struct search_context *context, const struct dso *dso,
				       const struct listed_id *candidates)
{
	const struct build_id *fit = NULL;

	for (const struct listed_id *listed = candidates; listed; listed = listed->next) {
		CLEANUP(binary_files_deinit) struct binary_files files = { 0 };

		search_files(context, dso, &listed->id, &files);

		const struct elf_file *file = files.code ?: files.names;
		if (!file)
			return NULL;
		if (!has_shape_of(file, dso))
			continue;
		if (fit)
			return NULL;
		fit = &listed->id;
	}
	return fit;
}

void search_among(const struct search_context *context, const struct dso *dso,
		  const struct listed_id *candidates, struct binary_files *files)
{
	const struct build_id *id = only_fit(context, dso, candidates);

	search_files(context, dso, id, files);
	if (!id && !files->code && candidates->next)
		files->gap = GAP_SHARED_PATH;
}
