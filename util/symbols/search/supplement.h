/* The file into which dwz moved what the debug files of several binaries have in common. */
#pragma once

#include "symbols/search/search.h"

struct supplement {
	struct elf_file *file; /* NULL if there is none or it is missing; the caller closes it */
	const char *missing;   /* in the second case, the path that the debug file gives */
};

struct supplement search_supplement(const struct search_context *context, const struct dso *dso,
				    const struct elf_file *debug);
