/* The table of `--total-cycles`: basic blocks, by the cycles that they took. */
#pragma once

#include "output/table/page.h"

/* Titles and lines, for one event of a profile that has blocks. */
void text_add_block_table(struct text *out, const struct profile *profile, u32 event,
			  const struct page_style *style);
