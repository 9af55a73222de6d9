/*
 * One worker's stacks as a tree of named frames that grows from the outermost caller. With
 * children, each node also belongs to the row that its frame maps to. The trees of all workers are
 * never merged: whatever is asked of them is a sum.
 */
#pragma once

#include "profile/naming/stack_names.h"
#include "profile/rows/row.h"

/* Node 0 is the root. In links, 0 means none. */
struct call_node {
	u32 parent;
	u32 step;
	u32 row; /* NO_ID without children */
	u32 first_child, next_sibling;
	u32 outer;	 /* the nearest caller in the same row */
	u32 next_in_row; /* the nodes of a row are a list */
	u32 depth;
	struct cost total; /* of the samples at and below it */
};

/* Samples with one stack and one row of their own. */
struct call_leaf {
	struct cost cost;
	u32 node;
	u32 row;
	u32 next_in_row; /* NO_ID ends the list */
	u32 observation;
};

struct call_row {
	u32 first_node, first_leaf;
	u32 longest_chain; /* the most frames that a path through its graph has */
};

struct call_tree {
	VECTOR(struct call_node) nodes;
	VECTOR(struct call_leaf) leaves;
	VECTOR(struct call_row) rows; /* by id in the worker's own tally of rows */
};

/* Until call_tree_build(), the leaf's node is one of the worker's stack table. */
static inline void call_tree_add(struct call_tree *tree, struct call_leaf leaf)
{
	vector_push(&tree->leaves, leaf);
}

/* The innermost node on the leaf's stack that is in the leaf's own row; 0 if there is none. */
static inline u32 call_leaf_in_own_row(const struct call_tree *tree, const struct call_leaf *leaf)
{
	u32 id = leaf->node;

	while (id && tree->nodes.items[id].row != leaf->row)
		id = tree->nodes.items[id].parent;
	return id;
}

/* With children, adds the rows of callers to `rows`, and gives each row its SUM_CHILDREN. */
void call_tree_build(struct call_tree *tree, const struct row_maker *maker,
		     const struct observations *part, struct tally *rows);

void call_tree_deinit(struct call_tree *tree);
