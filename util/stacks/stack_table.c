#include "stacks/stack_table.h"

void stack_table_init(struct stack_table *table)
{
	*table = (struct stack_table){ 0 };
	vector_push(&table->nodes, NO_STACK);
}

void stack_table_deinit(struct stack_table *table)
{
	vector_deinit(&table->frames);
	vector_deinit(&table->nodes);
	hash_index_deinit(&table->frame_index);
	hash_index_deinit(&table->node_index);
}

static u64 frame_kind(const struct stack_frame *frame)
{
	return (u64)frame->dso << 32 | frame->mode << 1 | frame->moved_back;
}

u32 stack_table_frame(struct stack_table *table, const struct stack_frame *frame)
{
	const u64 hash = hash_mix(hash_mix(0, frame->address), frame_kind(frame));
	const struct stack_frame *frames = table->frames.items;
	const u32 found = hash_index_find(&table->frame_index, hash, id,
					  frames[id].address == frame->address &&
						  frame_kind(&frames[id]) == frame_kind(frame));

	if (found != NO_ID)
		return found;
	hash_index_add(&table->frame_index, hash, table->frames.count);
	vector_push(&table->frames, *frame);
	return table->frames.count - 1;
}

static bool node_is(const struct stack_node *node, u32 parent, u32 frame)
{
	return node->parent == parent && node->frame == frame;
}

static u64 node_hash(u32 parent, u32 frame)
{
	return hash_mix(0, (u64)parent << 32 | frame);
}

void stack_table_prefetch(const struct stack_table *table, struct stack_node node)
{
	const struct hash_index *index = &table->node_index;

	__builtin_prefetch(&table->nodes.items[node.parent + 1]);
	if (index->slots)
		__builtin_prefetch(&index->slots[node_hash(node.parent, node.frame) & index->mask]);
}

/*
 * The new part of a stack is added in one go, so most nodes directly follow their parent. Those are
 * found by position, and the index needs only one entry for each fork.
 */
u32 stack_table_node(struct stack_table *table, u32 parent, u32 frame)
{
	const struct stack_node *nodes = table->nodes.items;
	const u32 next = parent + 1;

	if (next < table->nodes.count) {
		if (node_is(&nodes[next], parent, frame))
			return next;

		const u64 hash = node_hash(parent, frame);
		const u32 found = hash_index_find(&table->node_index, hash, id,
						  node_is(&nodes[id], parent, frame));
		if (found != NO_ID)
			return found;
		hash_index_add(&table->node_index, hash, table->nodes.count);
	}
	vector_push(&table->nodes, (struct stack_node){ parent, frame });
	return table->nodes.count - 1;
}
