/* Shares as reports print them. */
#pragma once

#include "base/text.h"

#define COLOUR_RED "\033[31m"
#define COLOUR_GREEN "\033[32m"
#define COLOUR_RESET "\033[m"

/* The escape sequence for a share; NULL for a small one. */
const char *percent_colour(double percent);

/*
 * Such as `12.34%`, or with a `width` after a blank and right-aligned; in colour, red from 5% and
 * green above 0.5%. Returns the columns that it takes.
 */
size_t text_add_percent(struct text *text, double percent, size_t width, bool colour);
