/* Fields of CSV, by RFC 4180. */
#pragma once

#include "base/text.h"

/* One field of a CSV file, which a spreadsheet takes for text and never for a formula. */
void csv_add_text(struct text *out, const char *text);

/* Quotes the field that begins at `start` if it needs that. An apostrophe disarms a formula. */
void csv_finish_text(struct text *out, size_t start);
