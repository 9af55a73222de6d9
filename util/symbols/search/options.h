/* Where to look for names, and how to show them. */
#pragma once

#include "base/types.h"

/* What becomes of addresses that have no name. */
enum unnamed_grouping {
	UNNAMED_BY_ADDRESS,
	UNNAMED_BY_FUNCTION,
	UNNAMED_BY_DSO,
};

struct symbol_options {
	const char *symfs; /* NULL: the root */
	bool symfs_flat;
	const char *build_id_cache; /* NULL: ~/.debug */
	bool cache_given; /* as an option; one that is only configured need not exist yet */
	const char *vmlinux;
	const char *kallsyms;
	bool ignore_vmlinux;
	bool ignore_modules;
	bool demangle;
	bool demangle_kernel;
	bool debuginfod;
	enum unnamed_grouping unnamed;
	bool stable_names; /* see stable_name.h; implies UNNAMED_BY_DSO */
};
