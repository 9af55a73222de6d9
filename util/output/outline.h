/* One table of a hierarchy as text: each level is indented further than the one above it. */
#pragma once

#include "output/grid.h"
#include "profile/hierarchy.h"

struct outline {
	const struct hierarchy *hierarchy;
	const struct grid *grid; /* of the last level, whose widths serve them all */
	size_t table;
	double percent_limit;
	tree_line_vector lines; /* those that reach the limit */
};

void outline_init(struct outline *outline, const struct hierarchy *hierarchy,
		  const struct grid *grid, double percent_limit);
void outline_deinit(struct outline *outline);

/* Two lines, of which the first has already been started with `# `. */
void text_add_outline_titles(struct text *out, const struct outline *outline);

/* Adds a whole line. Returns its rows if it is at the last level, else NULL. */
const struct row *const *text_add_outline_line(struct text *out, const struct outline *outline,
					       size_t index);
