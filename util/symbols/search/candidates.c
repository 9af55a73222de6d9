#include "symbols/search/candidates.h"

static bool maps_pages_of(const struct dso *dso, u64 address, u64 size)
{
	static const u64 page_sizes[] = { 4 * KiB, 16 * KiB, 64 * KiB };

	for (const u64 *page = page_sizes; page < page_sizes + ARRAY_SIZE(page_sizes); page++)
		if (dso->code_size == roundup(address % *page + size, *page))
			return true;
	return false;
}

/* By addresses, since a separate debug file does not keep the offsets. */
static bool has_size_of(const struct elf_file *file, const struct dso *dso)
{
	vector_for_each(load, &file->loads) {
		const GElf_Phdr *last = &vector_last(&file->loads);
		const u64 whole = last->p_vaddr + last->p_memsz - load->p_vaddr;

		/* A loader maps the first segment with room for all, then the others over it. */
		if (load->p_flags & PF_X &&
		    (maps_pages_of(dso, load->p_vaddr, load->p_memsz) ||
		     (load == file->loads.items && maps_pages_of(dso, load->p_vaddr, whole))))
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
		if (!has_size_of(file, dso))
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

	/* Without an id only an inode can vouch for a file, and a copy has another. */
	if (id || !context->options.symfs)
		search_files(context, dso, id, files);
	if (!id && !files->code && (candidates->next || context->options.symfs))
		files->gap = GAP_SHARED_PATH;
}
