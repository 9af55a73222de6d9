#include "symbols/dwarf/split.h"

#include "base/file.h"
#include "symbols/dwarf/units.h"

#include <dwarf.h>

/* Columns of a package's index. The last exists from DWARF 5 on. */
enum {
	COLUMN_INFO = 1,
	COLUMN_ABBREV = 3,
	COLUMN_STR_OFFSETS = 6,
	COLUMN_RNGLISTS = 8
};

/* The path is one of the recorded machine. */
static void split_file_open(struct split_file *split, const struct split_finder *finder,
			    const char *path)
{
	AUTO_FREE char *rooted = binary_rooted_path(finder->binary, path);

	split->elf = elf_file_open(rooted);
	debug_file_init(&split->file, split->elf, ".dwo");
	for (enum debug_section section = 0; section < DEBUG_SECTION_COUNT; section++)
		debug_file_load(&split->file, section);
}

static void split_file_close(struct split_file *split)
{
	debug_file_deinit(&split->file);
	elf_file_close(split->elf);
	*split = (struct split_file){};
}

void split_finder_deinit(struct split_finder *finder)
{
	split_file_close(&finder->package);
}

static const struct debug_file *finder_package(struct split_finder *finder)
{
	if (once_begin(&finder->package_sought)) {
		AUTO_FREE char *path = xasprintf("%s.dwp", binary_dso(finder->binary)->path);

		split_file_open(&finder->package, finder, path);
		once_finish(&finder->package_sought);
	}
	return &finder->package.file;
}

const char *skeleton_file_name(Dwarf_Die *unit)
{
	return die_string(unit, DW_AT_dwo_name) ?: die_string(unit, DW_AT_GNU_dwo_name);
}

static u64 unit_id(Dwarf_Die *root)
{
	u64 id = 0;

	dwarf_cu_info(root->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL);
	return id;
}

static struct span span_part(struct span span, u64 offset, u64 size)
{
	if (!span.size || offset > span.size)
		return (struct span){};
	return (struct span){ span.bytes + offset, MIN(size, span.size - offset) };
}

/* The row of a unit in a package's hash table, from 1; or 0. */
static u32 package_row(const u8 *ids, const u8 *rows, u32 slots, u64 id, bool swap)
{
	for (u64 tried = 0, slot = id; tried < slots; tried++, slot += (id >> 32) | 1) {
		const size_t at = slot & (slots - 1);
		const u32 row = load_u32(rows + at * sizeof(u32), swap);

		if (!row || load_u64(ids + at * sizeof(u64), swap) == id)
			return row;
	}
	return 0;
}

static enum debug_section column_section(u32 column, bool before_dwarf5)
{
	switch (column) {
	case COLUMN_INFO:
		return DEBUG_INFO;
	case COLUMN_ABBREV:
		return DEBUG_ABBREV;
	case COLUMN_STR_OFFSETS:
		return DEBUG_STR_OFFSETS;
	case COLUMN_RNGLISTS:
		return before_dwarf5 ? DEBUG_SECTION_COUNT : DEBUG_RNGLISTS;
	default:
		return DEBUG_SECTION_COUNT;
	}
}

/* Cuts the sections of a package down to the parts that one unit contributed. */
static bool narrow_to_unit(struct debug_file *view, u64 id)
{
	struct cursor index = debug_file_cursor(view, DEBUG_CU_INDEX, 0);
	const bool before_dwarf5 = cursor_u32(&index) == 2;
	const u32 column_count = cursor_u32(&index);
	const u32 row_count = cursor_u32(&index);
	const u32 slots = cursor_u32(&index);
	const size_t row_size = (size_t)column_count * sizeof(u32);
	const u8 *ids = cursor_array(&index, slots, sizeof(u64));
	const u8 *rows = cursor_array(&index, slots, sizeof(u32));
	const u8 *columns = cursor_bytes(&index, row_size);
	const u8 *offsets = cursor_array(&index, row_count, row_size);
	const u8 *sizes = cursor_array(&index, row_count, row_size);
	const u32 row = index.failed ? 0 : package_row(ids, rows, slots, id, view->swap);

	if (!row || row > row_count)
		return false;
	for (size_t at = 0; at < row_size; at += sizeof(u32)) {
		const size_t cell = (row - 1) * row_size + at;
		const enum debug_section section =
			column_section(load_u32(columns + at, view->swap), before_dwarf5);

		if (section != DEBUG_SECTION_COUNT)
			view->sections[section] = span_part(view->sections[section],
							    load_u32(offsets + cell, view->swap),
							    load_u32(sizes + cell, view->swap));
	}
	return true;
}

/* Addresses stay in the binary, where the linker can set them; so do DWARF 4's range lists. */
static void borrow_from_skeleton(struct debug_file *view, struct code_unit *skeleton)
{
	const struct span *sections = skeleton->file->sections;
	Dwarf_Die *root = &skeleton->root;
	const u64 addresses =
		die_number(root, DW_AT_addr_base, die_number(root, DW_AT_GNU_addr_base, 0));

	view->code_start = skeleton->file->code_start;
	view->sections[DEBUG_ADDR] = span_part(sections[DEBUG_ADDR], addresses, UINT64_MAX);
	view->sections[DEBUG_RANGES] = span_part(
		sections[DEBUG_RANGES], die_number(root, DW_AT_GNU_ranges_base, 0), UINT64_MAX);
}

/* Looks in split->view for the unit that belongs to the skeleton. */
static bool find_unit(struct split_unit *split, struct code_unit *skeleton)
{
	struct code_unit *unit = &split->unit;

	borrow_from_skeleton(&split->view, skeleton);
	debug_handle_close(&split->handle);
	split->handle = debug_handle_open(&split->view);
	*unit = (struct code_unit){ .file = &split->view, .is_split = true };
	dwarf_lowpc(&skeleton->root, &unit->base_address);

	for (Dwarf_CU *each = NULL;
	     dwarf_get_units(split->handle.dwarf, each, &each, NULL, NULL, &unit->root, NULL) == 0;)
		if (unit->root.cu && unit_id(&unit->root) == unit_id(&skeleton->root))
			return true;
	return false;
}

static bool find_in_package(struct split_unit *split, struct split_finder *finder,
			    struct code_unit *skeleton)
{
	split->view = *finder_package(finder);
	return narrow_to_unit(&split->view, unit_id(&skeleton->root)) && find_unit(split, skeleton);
}

static bool find_in_file(struct split_unit *split, const struct split_finder *finder,
			 const char *path, struct code_unit *skeleton)
{
	split_unit_close(split);
	split_file_open(&split->own_file, finder, path);
	split->view = split->own_file.file;
	return find_unit(split, skeleton);
}

bool split_unit_open(struct split_unit *split, struct split_finder *finder,
		     struct code_unit *skeleton)
{
	const char *name = skeleton_file_name(&skeleton->root);
	const char *directory = name[0] == '/' ? "" : die_string(&skeleton->root, DW_AT_comp_dir);
	const char *binary = binary_dso(finder->binary)->path;
	AUTO_FREE char *as_built = xasprintf("%s/%s", directory ?: ".", name);
	AUTO_FREE char *beside_binary = path_beside(binary, basename(name));

	*split = (struct split_unit){};
	return find_in_package(split, finder, skeleton) ||
	       find_in_file(split, finder, as_built, skeleton) ||
	       find_in_file(split, finder, beside_binary, skeleton);
}

void split_unit_close(struct split_unit *split)
{
	debug_handle_close(&split->handle);
	split_file_close(&split->own_file);
}
