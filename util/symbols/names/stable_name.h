/* Names of functions without what changes from one build to the next. */
#pragma once

#include "base/text.h"

/* What all code that has no name is called then. */
#define STABLE_GENERATED "[JIT]"
#define STABLE_UNNAMED "[unknown]"

/*
 * Appends the name, mangled or not, without the suffixes of clones such as `.isra.0`, `.cold` and
 * `.llvm.123`, Rust's hashes, the numbers of lambdas or the mark of inlining. A script's
 * function loses its folder, position and tier of compilation. Doing it twice changes nothing more.
 */
void text_add_stable_name(struct text *out, const char *name);
