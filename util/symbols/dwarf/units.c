#include "symbols/dwarf/units.h"

#include "symbols/elf/encodings.h"

const char *die_string(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

u64 die_number(Dwarf_Die *die, unsigned name, u64 otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? otherwise : value;
}

static bool read_unit_header(Dwarf *dwarf, u64 unit, Dwarf_Off *next, size_t *header_size)
{
	return dwarf_nextcu(dwarf, unit, next, header_size, NULL, NULL, NULL) == 0;
}

bool unit_root(Dwarf *dwarf, u64 unit, Dwarf_Die *root)
{
	Dwarf_Off next;
	size_t header_size;

	return read_unit_header(dwarf, unit, &next, &header_size) &&
	       dwarf_offdie(dwarf, unit + header_size, root);
}

static void add_range(struct unit_index *index, const struct debug_file *file, u64 unit, u64 start,
		      u64 end)
{
	if (start >= file->code_start && start < end)
		vector_push(&index->ranges,
			    (struct unit_range){ .start = start, .end = end, .unit = unit });
}

/* dwarf_getaranges() would visit every unit, and give up on all if one were damaged. */
static void add_listed_units(struct unit_index *index, const struct debug_file *file)
{
	struct cursor section = debug_file_cursor(file, DEBUG_ARANGES, 0);

	while (cursor_left(&section)) {
		const u8 *const first_byte = section.at;
		u8 offset_size;
		struct cursor set = cursor_unit(&section, &offset_size);
		const u16 version = cursor_u16(&set);
		const u64 unit = cursor_word(&set, offset_size);
		const size_t word = cursor_u8(&set);
		const u8 segment_size = cursor_u8(&set);

		if (set.failed || version != 2 || (word != 4 && word != 8) || segment_size)
			continue;
		int_map_at(&index->listed, unit, true);
		cursor_bytes(&set, (size_t)(first_byte - set.at) % (2 * word));
		while (cursor_left(&set) >= 2 * word) {
			const u64 start = cursor_word(&set, word);

			add_range(index, file, unit, start, start + cursor_word(&set, word));
		}
	}
}

/* clang lists nothing in .debug_aranges, so a program may have both kinds of unit. */
static void add_unlisted_units(struct unit_index *index, const struct debug_file *file,
			       Dwarf *dwarf)
{
	Dwarf_Off next;
	size_t header_size;

	for (u64 unit = 0; read_unit_header(dwarf, unit, &next, &header_size); unit = next) {
		Dwarf_Addr base, start, end;
		Dwarf_Die root;

		if (int_map_find(&index->listed, unit) || !unit_root(dwarf, unit, &root))
			continue;
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&root, at, &base, &start, &end)) > 0;)
			add_range(index, file, unit, start, end);
	}
}

/* Where units claim the same code, the first of them sorts last, where the search begins. */
static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(b->unit, a->unit);
}

static void sort_ranges(struct unit_index *index)
{
	u64 reach = 0;

	vector_sort(&index->ranges, compare_ranges);
	vector_for_each(range, &index->ranges)
		range->reach = reach = MAX(reach, range->end);
}

static u64 search(const struct unit_index *index, u64 address)
{
	const struct unit_range *ranges = index->ranges.items;
	size_t after = partition_point(index->ranges.count, i, ranges[i].start <= address);

	for (; after && ranges[after - 1].reach > address; after--)
		if (ranges[after - 1].end > address)
			return ranges[after - 1].unit;
	return NO_UNIT;
}

u64 unit_index_find(struct unit_index *index, const struct debug_file *file, Dwarf *dwarf,
		    u64 address)
{
	if (!index->has_listed) {
		index->has_listed = true;
		add_listed_units(index, file);
		sort_ranges(index);
	}

	const u64 unit = search(index, address);

	if (unit != NO_UNIT || index->has_unlisted)
		return unit;
	index->has_unlisted = true;
	add_unlisted_units(index, file, dwarf);
	sort_ranges(index);
	return search(index, address);
}

void unit_index_deinit(struct unit_index *index)
{
	vector_deinit(&index->ranges);
	int_map_deinit(&index->listed);
}
