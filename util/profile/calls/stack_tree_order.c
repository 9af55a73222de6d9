#include "profile/calls/stack_tree_order.h"

#include "base/sort.h"

/* Returns the rank of each id. */
static u32 *rank_labels(struct labels *labels)
{
	const size_t count = labels_count(labels);
	AUTO_FREE struct sort_item *items = xcalloc(count, sizeof(*items));
	u32 *ranks = xcalloc(count + 1, sizeof(u32));

	for (u32 id = 0; id < count; id++)
		items[id].id = id;
	sort_by_text(items, count, labels->pool.entries.items);
	labels->ids = xcalloc(count, sizeof(u32));
	for (u32 rank = 0; rank < count; rank++) {
		labels->ids[rank] = items[rank].id;
		ranks[items[rank].id] = rank;
	}
	return ranks;
}

/* The same for addresses, which it lists in the tree. */
static u32 *rank_addresses(struct stack_tree *tree, const struct tally *addresses)
{
	const size_t count = addresses->count;
	AUTO_FREE struct sort_item *items = xcalloc(count, sizeof(*items));
	const struct address_entry *entries = (const void *)addresses->words.items;
	u32 *ranks = xcalloc(count + 1, sizeof(u32));

	for (u32 id = 0; id < count; id++)
		items[id] = (struct sort_item){ entries[id].address, id };
	radix_sort(items, count);
	for (struct sort_item *item = items; item < items + count; item++)
		item->key = entries[item->id].dso;
	radix_sort(items, count);
	vector_extend(&tree->addresses, count);
	for (u32 rank = 0; rank < count; rank++) {
		const struct address_entry *entry = &entries[items[rank].id];

		tree->addresses.items[rank] = (struct frame_address){ entry->address, entry->dso };
		ranks[items[rank].id] = rank;
	}
	return ranks;
}

/* Puts the nodes in preorder, and returns the new id of each. Parents precede their children. */
static u32 *order_nodes(struct stack_tree *tree, const u32 *frame_ranks)
{
	const size_t count = tree->nodes.count;
	const struct tree_node *nodes = tree->nodes.items;
	AUTO_FREE u32 *sizes = xcalloc(count, sizeof(u32)); /* of what is below */
	u32 *places = xcalloc(count, sizeof(u32));
	VECTOR(struct sort_item) siblings = { 0 };
	typeof(tree->nodes) ordered = { 0 };

	for (u32 id = count - 1; id; id--)
		sizes[nodes[id].parent] += sizes[id] + 1;
	for (u32 id = 1; id < count; id++)
		if (sizes[nodes[id].parent] != sizes[id] + 1)
			vector_push(&siblings,
				    (struct sort_item){ (u64)nodes[id].parent << 32 |
								frame_ranks[nodes[id].frame],
							id });
	radix_sort(siblings.items, siblings.count);
	for (size_t i = 1; i < siblings.count; i++) {
		const u32 id = siblings.items[i].id, elder = siblings.items[i - 1].id;

		if (nodes[id].parent == nodes[elder].parent)
			places[id] = places[elder] + sizes[elder] + 1;
	}
	vector_deinit(&siblings);

	vector_extend(&ordered, count)[0] = nodes[0];
	for (u32 id = 1; id < count; id++) {
		const u32 parent = places[nodes[id].parent];

		places[id] += parent + 1;
		ordered.items[places[id]] =
			(struct tree_node){ parent, frame_ranks[nodes[id].frame] };
	}
	vector_deinit(&tree->nodes);
	tree->nodes = ordered;
	return places;
}

static void merge_stacks(struct stack_tree *tree)
{
	const size_t count = tree->stacks.count;
	const struct tree_stack *stacks = tree->stacks.items;
	AUTO_FREE struct sort_item *items = xcalloc(count, sizeof(*items));
	typeof(tree->stacks) merged = { 0 };

	for (u32 id = 0; id < count; id++)
		items[id] =
			(struct sort_item){ (u64)stacks[id].thread << 32 | stacks[id].node, id };
	radix_sort(items, count);
	for (struct sort_item *item = items; item < items + count; item++)
		item->key = (u64)stacks[item->id].event << 32 | stacks[item->id].context;
	radix_sort(items, count);
	for (size_t i = 0; i < count; i++) {
		const struct tree_stack *stack = &stacks[items[i].id];

		if (i && !memcmp(stack, &vector_last(&merged), offsetof(struct tree_stack, cost)))
			cost_add(&vector_last(&merged).cost, stack->cost);
		else
			vector_push(&merged, *stack);
	}
	vector_deinit(&tree->stacks);
	tree->stacks = merged;
}

void stack_tree_put_in_order(struct stack_tree *tree, const struct tally *addresses)
{
	AUTO_FREE u32 *frames =
		addresses->count ? rank_addresses(tree, addresses) : rank_labels(&tree->frames);
	AUTO_FREE u32 *contexts = rank_labels(&tree->contexts);
	AUTO_FREE u32 *threads = rank_labels(&tree->threads);
	AUTO_FREE u32 *nodes = order_nodes(tree, frames);

	vector_for_each(stack, &tree->stacks) {
		stack->context = contexts[stack->context];
		stack->thread = threads[stack->thread];
		stack->node = nodes[stack->node];
	}
	merge_stacks(tree);
}
