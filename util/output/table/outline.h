/* One table of a hierarchy as text: each level is indented further than the one above it. */
#pragma once

#include "output/table/grid.h"
#include "profile/rows/hierarchy.h"

/*
 * A level as this table shows it. A level whose keys are the fields of other tracepoints splits no
 * line, and is left out; the tier above it takes over its lines, which may have the graphs.
 */
struct tier {
	VECTOR(const struct grid_column *) keys;
	const struct profile *profile;
	const struct table *table;
};

struct outline {
	const struct grid *grid; /* of the last level, whose widths serve them all */
	VECTOR(struct tier) tiers;
	double percent_limit;
	tree_line_vector lines; /* those that reach the limit; `depth` counts tiers */
};

void outline_init(struct outline *outline, const struct hierarchy *hierarchy,
		  const struct grid *grid, double percent_limit);
void outline_deinit(struct outline *outline);

/* Whole lines, of which the first has already been started with `# `. */
void text_add_outline_titles(struct text *out, const struct outline *outline);

/* Adds a whole line. Returns its rows if it is at the last level, else NULL. */
const struct row *const *text_add_outline_line(struct text *out, const struct outline *outline,
					       size_t index);
