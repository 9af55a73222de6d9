/*
 * A profile as a tree with a level for each key. Each outer level is a profile of its own, of the
 * keys up to it, so that a sample counts once in a row's Children however many rows below it has.
 */
#pragma once

#include "profile/rows/profile.h"

struct level {
	column_vector keys;	       /* those that it adds */
	const struct profile *profile; /* the last level's is the whole one */
	struct columns own_columns;
	struct profile own_profile;
};

struct hierarchy {
	VECTOR(struct level) levels; /* outermost first; at least one */
};

/* Borrows the profile. */
void hierarchy_init(struct hierarchy *hierarchy, const struct profile *profile);
void hierarchy_deinit(struct hierarchy *hierarchy);

struct tree_line {
	u32 depth;
	u32 line; /* of that level's table */
};

typedef VECTOR(struct tree_line) tree_line_vector;

/* Appends the lines of one table at every level, each followed by those below it. */
void hierarchy_list(const struct hierarchy *hierarchy, size_t table, tree_line_vector *lines);
