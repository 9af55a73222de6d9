/* Sorting by integer keys. */
#pragma once

#include "base/pool.h"

struct sort_item {
	u64 key;
	u32 id;
};

/* Ascending and stable, in linear time. Key bits that are equal throughout cost nothing. */
void radix_sort(struct sort_item *items, size_t count);

/* Ascending by the bytes of `texts[id]`. Each key becomes a rank, which equal texts share. */
void sort_by_text(struct sort_item *items, size_t count, const struct pool_entry *texts);
