/* Zooms narrow a table to some of its rows. They look at finished rows, so nothing is recounted. */
#pragma once

#include "profile/rows/profile.h"

struct zoom {
	const struct key *key; /* NULL for a search */
	struct identity value;
	char *text;   /* the value as it is shown, or what is searched for */
	bool of_task; /* rather than of code */
};

typedef VECTOR(struct zoom) zoom_vector; /* oldest first */

/* The key by which rows with these columns each have one DSO, or one task. NULL if they do not. */
const struct key *dso_zoom_key(const struct profile *profile);
const struct key *task_zoom_key(const struct profile *profile);

/* NULL if there is none with this key. */
struct zoom *zooms_find(const zoom_vector *zooms, const struct key *key);
void zooms_add_value(zoom_vector *zooms, const struct profile *profile, const struct key *key,
		     const struct row *row);
void zooms_add_search(zoom_vector *zooms, const char *text);
void zooms_remove(zoom_vector *zooms, struct zoom *zoom);
void zooms_deinit(zoom_vector *zooms);

/* Another scan numbers things differently, so this finds each value again, by its text. */
void zooms_carry_over(zoom_vector *zooms, const struct profile *profile);

/* Appends the lines that pass all. */
void zooms_select(const zoom_vector *zooms, const struct profile *profile,
		  const struct table *table, u32_vector *lines);

/* Whether a sample passes those that are about tasks rather than code. */
bool zooms_admit_task(const zoom_vector *zooms, const struct profile *profile,
		      const struct point *point);
