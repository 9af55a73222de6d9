/* Which compilation unit describes an address. */
#pragma once

#include "base/int_map.h"
#include "symbols/dwarf/handle.h"

#define NO_UNIT UINT64_MAX

struct unit_range {
	u64 start, end;
	u64 reach; /* the highest end of this range and those before it */
	u64 unit;
};

/* All zeros is an index that has not been read yet. */
struct unit_index {
	VECTOR(struct unit_range) ranges;
	struct int_map listed; /* the units that .debug_aranges has */
	bool has_listed, has_unlisted;
};

/* The offset of the unit in .debug_info, or NO_UNIT. Reads no more than it needs to. */
u64 unit_index_find(struct unit_index *index, const struct debug_file *file, Dwarf *dwarf,
		    u64 address);
void unit_index_deinit(struct unit_index *index);

/* The top entry of the unit at an offset. */
bool unit_root(Dwarf *dwarf, u64 unit, Dwarf_Die *root);

/* Attributes of the entry itself: NULL or `otherwise` if it lacks them. */
const char *die_string(Dwarf_Die *die, unsigned name);
u64 die_number(Dwarf_Die *die, unsigned name, u64 otherwise);
