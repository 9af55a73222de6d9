/* Which rows of different runs are the same row, though the program was rebuilt or renamed. */
#pragma once

#include "profile/diff/summary.h"

/* The old runs, and then the new. */
struct run_set {
	VECTOR(struct summary) all;
	size_t old_count;
};

/* They apply to all runs, one after another. */
struct renaming {
	u32 key; /* among those compared */
	const char *old_name, *new_name;
};

struct pairing {
	struct pool labels; /* the values of the keys that are compared, each ending in a NUL */
	VECTOR(u32_vector) row_labels; /* by run: that of each row, event after event */
	VECTOR(struct renaming) renamings;
	struct pool names;
};

/* Every run must have all of `keys`. */
void pairing_init(struct pairing *pairing, const struct run_set *runs, const string_vector *keys);
void pairing_deinit(struct pairing *pairing);

/* Whether its values are `ID:NAME`, and pair by the name. */
bool key_names_thread(const char *key);

/* Adds the value of a key without what changes from one build or run to the next. */
void text_add_stable_value(struct text *out, const char *key, const char *value);

/*
 * A hash of the keys that are not of code. Rows that agree in it may be on the same stacks, so
 * their costs with children cannot be added up.
 */
u64 row_sample_set(const struct summary *run, const struct summary_row *row);

static inline const char *nth_value(const char *values, u32 index)
{
	while (index--)
		values += strlen(values) + 1;
	return values;
}
