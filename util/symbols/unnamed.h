/* Made-up symbols that gather the addresses which have no name. Real symbols hide them. */
#pragma once

#include "symbols/search/search.h"

/* `libfoo.so+0x1a40` for each function in the unwind tables, by its offset in the file. */
void symtab_group_by_function(struct symtab *symtab, const struct dso *dso,
			      const struct binary_files *files);

/* `[libfoo.so]` for all of the DSO. */
void symtab_group_by_dso(struct symtab *symtab, const struct dso *dso);
