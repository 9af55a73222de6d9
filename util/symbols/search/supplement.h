/* The file into which dwz moved what the debug files of several binaries have in common. */
#pragma once

#include "symbols/search/search.h"

/* The supplement that a debug file refers to, or NULL. The caller closes it. */
struct elf_file *search_supplement(const struct search_context *context,
				   const struct elf_file *debug);
