/*
 * A spot is some of a row's samples, followed as far as one node of one worker's call tree. A call
 * graph is what the row's spots pass as they move on, a frame at a time.
 */
#pragma once

#include "profile/rows/profile.h"

struct spot {
	struct cost cost;
	u32 node;
	u16 part;
	bool own; /* going down, it follows the row's own samples; otherwise all the others */
};

typedef VECTOR(struct spot) spot_vector;

/* A node on the stacks of the row's own samples. Marks form a tree, in which 0 means none. */
struct own_mark {
	struct cost cost; /* of the own samples at and below the node */
	u32 node;
	u32 parent, first_child, next_sibling;
	u16 part;
};

/* One thread's working memory. */
struct spot_mover {
	const struct profile *profile;
	bool callers_first;
	spot_vector moved; /* the result of the last start or move; some may have no samples */

	u32 **slots; /* by part and node: its mark going down, its place in `moved` going up */
	VECTOR(struct own_mark) marks;
	u32_vector path;
};

void spot_mover_init(struct spot_mover *mover, const struct profile *profile);
void spot_mover_deinit(struct spot_mover *mover);

/* Puts the row's samples at the first frames of its graph. */
void spots_start(struct spot_mover *mover, const struct row *row, bool callers_first);

/* Takes spots of that row to their next frames. Those at the end of their stacks drop out. */
void spots_move(struct spot_mover *mover, const struct spot *spots, size_t count);

static inline const struct call_node *spot_node(const struct profile *profile, struct spot spot)
{
	return &profile->parts.items[spot.part].tree.nodes.items[spot.node];
}
