/* Stacks as a tree that grows from the outermost caller, so that a stack is one integer. */
#pragma once

#include "machine/dso.h"

/* Node 0 is the root, and the empty stack. */
#define EMPTY_STACK 0

struct stack_frame {
	u64 address; /* within the DSO; for a return address, already moved back into the call */
	u32 dso;
	u8 mode;	 /* enum cpu_mode */
	bool moved_back; /* the recording has address + 1, and that is what reports print */
};

struct stack_node {
	u32 parent; /* the caller; always a smaller id */
	u32 frame;
};

/* What node 0 holds. */
#define NO_STACK ((struct stack_node){ EMPTY_STACK, NO_ID })

struct stack_table {
	VECTOR(struct stack_frame) frames; /* distinct */
	VECTOR(struct stack_node) nodes;
	struct hash_index frame_index;
	struct hash_index node_index;
};

void stack_table_init(struct stack_table *table);
void stack_table_deinit(struct stack_table *table);

u32 stack_table_frame(struct stack_table *table, const struct stack_frame *frame);

/* The stack in which `parent` has called `frame`. */
u32 stack_table_node(struct stack_table *table, u32 parent, u32 frame);

static inline u32 stack_table_add(struct stack_table *table, struct stack_node node)
{
	return node.frame == NO_ID ? EMPTY_STACK : stack_table_node(table, node.parent, node.frame);
}

/* Starts to load what adding the node will look at. */
void stack_table_prefetch(const struct stack_table *table, struct stack_node node);
