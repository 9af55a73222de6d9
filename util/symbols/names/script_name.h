/* The names that V8 and CPython give to the functions of a script, which say where each is. */
#pragma once

#include "base/text.h"

/*
 * Appends such a name without what an edit, another checkout or another run would change: the line
 * and column, the folder, and the tier of compilation. False, with nothing added, for other names.
 */
bool text_add_script_name(struct text *out, const char *name);
