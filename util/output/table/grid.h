/* The columns of one table with their widths, and its titles and lines as text. */
#pragma once

#include "profile/rows/profile.h"

struct grid_style {
	const char *separator;	  /* NULL for the usual two blanks */
	const u64_vector *widths; /* by column, elided ones included; 0 is automatic */
	struct cell_style cells;
	bool colour;
	bool keeps_all; /* even the columns that a filter leaves one value */
};

struct grid_column {
	const struct column *column;
	u32 width;
	u32 cell_width; /* a field's for one event; a key's if the user set it, else 0 */
	u32 classes;	/* of a breakdown: those that occur, as bits */
};

struct grid {
	const struct profile *profile;
	const struct table *table;
	struct grid_style style;
	VECTOR(struct grid_column) columns;
};

void grid_init(struct grid *grid, const struct profile *profile, const struct table *table,
	       const struct grid_style *style);
void grid_deinit(struct grid *grid);

/* NULL if the table has no such column. */
const char *grid_title(const struct grid *grid, const struct column *column);

/* The line above the titles of classes, if there are any; it starts the next one with `# `. */
void text_add_breakdown_titles(struct text *out, const struct grid *grid, size_t indent);
void text_add_titles(struct text *out, const struct grid *grid);
void text_add_rule(struct text *out, const struct grid *grid);

/* Returns the padding that would fill the column, which is negative if the cell overflows. */
ptrdiff_t text_add_cell(struct text *out, const struct grid *grid, const struct grid_column *column,
			const struct row *const *line);
void text_add_line(struct text *out, const struct grid *grid, const struct row *const *line);

/* A filter that leaves a key one value makes its column needless. NULL if it does not. */
const char *sole_value(const struct row_filter *filter, const struct key *key);
