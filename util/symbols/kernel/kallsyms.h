/* Kernel symbols from /proc/kallsyms or a copy of it. */
#pragma once

#include "symbols/search/search.h"

#include <pthread.h>

/* The tables that were read so far, each once. All zeros is empty. Any thread may use it. */
struct kallsyms_tables {
	pthread_mutex_t lock;
	VECTOR(struct kallsyms_list *) all;
};

void kallsyms_tables_deinit(struct kallsyms_tables *tables);

/*
 * Fills the table of a DSO_KERNEL or DSO_MODULE from a list that belongs to the recorded kernel.
 * Returns GAP_NONE, or why there is no such list.
 */
enum name_gap symtab_add_kallsyms(struct symtab *symtab, struct kallsyms_tables *tables,
				  const struct search_context *context, const struct dso *dso);
