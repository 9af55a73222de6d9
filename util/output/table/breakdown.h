/* The column of a breakdown: a cell for each class that occurs in the table. */
#pragma once

#include "output/table/grid.h"

struct grid_column breakdown_column(const struct grid *grid, const struct column *column);

/* Such as `--- Cache ----`. */
void text_add_breakdown_title(struct text *out, const struct grid_column *column);
void text_add_class_titles(struct text *out, const struct grid_column *column);

/* Of a group, only the first event is broken down; `row` may be NULL. Returns the columns taken. */
size_t text_add_breakdown(struct text *out, const struct grid *grid,
			  const struct grid_column *column, const struct row *row);
