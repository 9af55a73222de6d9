/* Names from a recording as text: control characters and invalid UTF-8 become \xNN. */
#pragma once

#include "base/text.h"

void text_add_escaped(struct text *text, const char *name);

/* The same, but at most `limit` bytes of it, and no part of a character. */
void text_add_fitted(struct text *text, const char *name, size_t limit);

/* The number of bytes that text_add_escaped() adds. */
size_t escaped_length(const char *name);

/* The caller frees it. */
char *escaped_copy(const char *name);

/* The length of the UTF-8 character at `bytes`, or 0 if they are not one. */
unsigned utf8_length(const char *bytes);
