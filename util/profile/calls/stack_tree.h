/*
 * All the stacks of a profile as one tree, for the formats that carry whole stacks. Keys of code
 * label the frames; the other keys label the context in which a stack was seen. Every id is a rank
 * in byte order, so nothing depends on how the workers shared the samples.
 */
#pragma once

#include "profile/rows/profile.h"

struct stack_tree_request {
	bool by_address;		  /* frames are `addresses`, and have no labels */
	const struct key *unlabelled_key; /* or NULL */
	bool by_thread;			  /* the scan must have counted threads apart */
	double percent_limit;		  /* on the row that a stack's own samples are in */
};

struct frame_address {
	u64 address;
	u32 dso;
};

/* In preorder. Node 0 is the root, which has no frame. */
struct tree_node {
	u32 parent;
	u32 frame;
};

struct tree_stack {
	u32 event; /* of the scan */
	u32 context;
	u32 thread; /* 0 unless threads were asked for */
	u32 node;
	struct cost cost;
};

/* Distinct runs of bytes. The values of keys each end in a NUL. */
struct labels {
	struct pool pool;
	u32 *ids; /* in the pool, by rank */
};

struct stack_tree {
	struct labels frames, contexts, threads;
	VECTOR(struct frame_address) addresses; /* by DSO, and then ascending */
	VECTOR(struct tree_node) nodes;
	VECTOR(struct tree_stack) stacks; /* distinct, in the order of their first four members */
};

/* The profile must have `keeps_stacks`. A sample without a stack has its own place as one. */
void stack_tree_init(struct stack_tree *tree, const struct profile *profile,
		     const struct stack_tree_request *request);
void stack_tree_deinit(struct stack_tree *tree);

static inline size_t labels_count(const struct labels *labels)
{
	return labels->pool.entries.count;
}

static inline struct pool_entry label_at(const struct labels *labels, u32 rank)
{
	return labels->pool.entries.items[labels->ids[rank]];
}

/* `value` is each of the values in a label. */
#define label_for_each(value, label)                                                               \
	for (const char *value = (label).bytes; value < (label).bytes + (label).length;            \
	     value += strlen(value) + 1)
