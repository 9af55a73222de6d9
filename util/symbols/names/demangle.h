/* From the names that linkers see to those that people wrote: Rust, C++, OCaml and Java. */
#pragma once

#include "base/text.h"

enum demangle_style {
	DEMANGLE_FULL, /* `void ns::foo<int>(int) [clone .cold]`, as reports show it */
	DEMANGLE_BARE, /* `ns::foo<int>`: no parameters, return type or clone suffix */
};

/* Appends the readable form. Appends nothing and returns false if the name is not mangled. */
bool demangle(struct text *out, const char *name, enum demangle_style style);
