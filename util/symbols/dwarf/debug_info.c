#include "symbols/dwarf/debug_info.h"

#include "symbols/search/supplement.h"

struct debug_info *debug_info_create(struct binary *binary)
{
	const struct elf_file *debug = binary_debug(binary);

	if (!debug)
		return NULL;

	const struct supplement supplement = binary_debug_supplement(binary);
	struct debug_info *info = xcalloc(1, sizeof(*info));
	debug_file_init(&info->file, debug, "");
	debug_file_init(&info->supplement, supplement.file, "");
	info->missing_supplement = supplement.missing;
	info->finder.binary = binary;
	return info;
}

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	debug_info_reset_handles(info, 0);
	vector_deinit(&info->handles);
	split_finder_deinit(&info->finder);
	unit_index_deinit(&info->units);
	debug_file_deinit(&info->file);
	debug_file_deinit(&info->supplement);
	free(info);
}

void debug_info_reset_handles(struct debug_info *info, unsigned workers)
{
	vector_for_each(handles, &info->handles) {
		debug_handle_close(&handles->main);
		debug_handle_close(&handles->supplement);
	}
	while (info->handles.count < workers)
		vector_push(&info->handles, (struct worker_handles){});
}

Dwarf *debug_info_dwarf(struct debug_info *info, unsigned worker)
{
	struct worker_handles *handles = &info->handles.items[worker];

	if (!handles->main.elf) {
		handles->main = debug_handle_open(&info->file);
		handles->supplement = debug_handle_open(&info->supplement);
		if (handles->main.dwarf && handles->supplement.dwarf)
			dwarf_setalt(handles->main.dwarf, handles->supplement.dwarf);
	}
	return handles->main.dwarf;
}
