/* libdw's view of the sections of a debug_file that are loaded. For one thread at a time. */
#pragma once

#include "symbols/dwarf/sections.h"

#include <elfutils/libdw.h>

/* All zeros is a closed handle. */
struct debug_handle {
	struct stand_in *stand_in;
	Elf *elf;
	Dwarf *dwarf; /* NULL if there is nothing to read */
};

struct debug_handle debug_handle_open(const struct debug_file *file);
void debug_handle_close(struct debug_handle *handle);
