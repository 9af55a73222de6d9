/* The cells and sentences that the text of a comparison and its Markdown have in common. */
#pragma once

#include "output/diff/diff_formats.h"

enum {
	COLUMN_OLD,
	COLUMN_NEW,
	COLUMN_CHANGE,
	COLUMN_INTERVAL,
	COLUMN_VERDICT, /* from here on, aligned to the left */
	FIRST_KEY_COLUMN,
};

static inline u32 diff_column_count(const struct comparison *comparison)
{
	return FIRST_KEY_COLUMN + comparison->keys.count;
}

void diff_add_title(struct text *out, const struct comparison *comparison, u32 column);
void diff_add_cell(struct text *out, const struct event_comparison *event,
		   const struct change *change, u32 column);

/* Which cost is compared, and of how many runs. */
void diff_add_basis(struct text *out, const struct comparison *comparison);

/* What the intervals allow for. */
void diff_add_method(struct text *out, const struct comparison *comparison);

/* Whether the gate was passed. */
void diff_add_outcome(struct text *out, const struct comparison *comparison);
