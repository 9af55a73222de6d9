/*
 * Split DWARF: a skeleton unit keeps the lines, and the tree of functions is in a .dwo file or in a
 * .dwp package. libdw would open whatever the skeleton names, and cannot read packages.
 */
#pragma once

#include "base/once.h"
#include "symbols/binary.h"
#include "symbols/dwarf/inlines.h"

/* A mapped .dwo or .dwp file with all its sections loaded. All zeros is none. */
struct split_file {
	struct elf_file *elf;
	struct debug_file file;
};

/* Where the split units of one binary may be. Set only `binary`. Any thread may use it. */
struct split_finder {
	const struct binary *binary;
	struct once package_sought;
	struct split_file package;
};

void split_finder_deinit(struct split_finder *finder);

struct split_unit {
	struct code_unit unit;
	struct split_file own_file;
	struct debug_file view; /* the unit's parts of the sections, its skeleton's included */
	struct debug_handle handle;
};

/* The name of the .dwo file, or NULL if the unit is no skeleton. */
const char *skeleton_file_name(Dwarf_Die *unit);

/* Fails unless a unit with the skeleton's id is found. Close it in either case. */
bool split_unit_open(struct split_unit *split, struct split_finder *finder,
		     struct code_unit *skeleton);
void split_unit_close(struct split_unit *split);
