/* The DWARF of one binary, with a libdw handle for each worker. */
#pragma once

#include "symbols/dwarf/split.h"
#include "symbols/dwarf/units.h"

struct worker_handles {
	struct debug_handle main, supplement;
};

struct debug_info {
	struct debug_file file, supplement;
	const char *missing_supplement; /* its path, or NULL */
	struct unit_index units;
	struct split_finder finder;
	VECTOR(struct worker_handles) handles; /* by worker */
};

/* Finds the sections but loads none. NULL if the binary has no DWARF. */
struct debug_info *debug_info_create(struct binary *binary);
void debug_info_destroy(struct debug_info *info);

/* Makes room for this many workers, and closes the handles, which see only what was loaded. */
void debug_info_reset_handles(struct debug_info *info, unsigned workers);

/* The worker's own handle, opened at first use. NULL if there is nothing to read. */
Dwarf *debug_info_dwarf(struct debug_info *info, unsigned worker);
