/* The /tmp/perf-PID.map in which a runtime lists the code that it generates. */
#pragma once

#include "symbols/search/search.h"

/* Returns GAP_NONE, or why there is no list. */
enum name_gap symtab_add_perf_map(struct symtab *symtab, const struct search_context *context,
				  const struct dso *dso, enum process_fate fate);

/* Without times, where two names claim an address either may have been there. */
void symtab_mark_contested(struct symtab *symtab);
