#include "profile/calls/call_tree.h"

#include "base/sort.h"

/*
 * The row of a frame also depends on its sample's other keys, such as the command. Those make a
 * context; leaves are taken context by context, and what was worked out holds within one.
 */
struct memo {
	u32 context; /* plus one */
	u32 value;
};

struct builder {
	struct call_tree *tree;
	const struct row_maker *maker;
	const struct observations *part;
	const struct named_stacks *named;
	struct tally *rows;

	u32 context;
	struct point point;
	struct memo *node_of_stack; /* by node of the stack table */
	struct memo *row_of_frame;  /* by named frame */
	struct hash_index index;
	u32_vector path;
	u64 *entry;
};

static u32 row_of(struct builder *builder, u32 frame)
{
	struct memo *memo = &builder->row_of_frame[frame];

	if (!builder->maker->columns->children)
		return NO_ID;
	if (memo->context != builder->context) {
		struct point point = builder->point;

		point.place = builder->named->frames.items[frame].place;
		row_write(builder->maker, &point, (struct cost){ 0 }, builder->entry);
		tally_add(builder->rows, builder->entry, 1, &memo->value);
		memo->context = builder->context;
	}
	return memo->value;
}

static u32 child_for(struct builder *builder, u32 parent, u32 frame)
{
	struct call_tree *tree = builder->tree;
	const u32 step = builder->named->frames.items[frame].step, row = row_of(builder, frame);
	const u64 hash = hash_mix(hash_mix(0, (u64)step << 32 | row), parent);
	struct call_node *nodes = tree->nodes.items;

	/* Most nodes have one child, which needs no index. */
	const u32 first = nodes[parent].first_child;
	if (first && nodes[first].step == step && nodes[first].row == row)
		return first;
	const u32 found =
		!first ? NO_ID
		       : hash_index_find(&builder->index, hash, id,
					 nodes[id].parent == parent && nodes[id].step == step &&
						 nodes[id].row == row);
	if (found != NO_ID)
		return found;

	const u32 child = tree->nodes.count;
	struct call_node node = {
		.parent = parent, .step = step, .row = row, .depth = nodes[parent].depth + 1
	};
	if (first) {
		node.next_sibling = nodes[first].next_sibling;
		nodes[first].next_sibling = child;
		hash_index_add(&builder->index, hash, child);
	} else {
		nodes[parent].first_child = child;
	}
	vector_push(&tree->nodes, node);
	return child;
}

static u32 node_for(struct builder *builder, u32 stack)
{
	const struct stack_node *stacks = builder->part->stacks.nodes.items;
	const u32 *first_frames = builder->named->first_frames;

	for (; stack && builder->node_of_stack[stack].context != builder->context;
	     stack = stacks[stack].parent)
		vector_push(&builder->path, stack);

	u32 node = builder->node_of_stack[stack].value;
	while (builder->path.count) {
		stack = builder->path.items[--builder->path.count];

		const u32 frame = stacks[stack].frame;
		for (u32 named = first_frames[frame]; named < first_frames[frame + 1]; named++)
			node = child_for(builder, node, named);
		builder->node_of_stack[stack] = (struct memo){ builder->context, node };
	}
	return node;
}

static struct point point_of(const struct builder *builder, const struct call_leaf *leaf)
{
	return (struct point){ .part = builder->part,
			       .observation =
				       tally_entry(&builder->part->tally, leaf->observation) };
}

/* By context, and within one by time, so that a caller's row gets the point of its first sample. */
static struct sort_item *order_leaves(const struct builder *builder)
{
	const struct row_maker *maker = builder->maker;
	const struct call_tree *tree = builder->tree;
	struct sort_item *items = xcalloc(tree->leaves.count, sizeof(*items));
	struct pool contexts = { 0 };

	for (u32 i = 0; i < tree->leaves.count; i++) {
		const struct point point = point_of(builder, &tree->leaves.items[i]);

		items[i].id = i;
		if (maker->columns->children)
			items[i].key =
				observation_rank(&maker->namer->scan->layout, point.observation);
	}
	radix_sort(items, tree->leaves.count);
	for (u32 i = 0; maker->columns->children && i < tree->leaves.count; i++) {
		const struct point point = point_of(builder, &tree->leaves.items[items[i].id]);

		row_write_key(maker, &point, KEYS_BESIDES_CODE, builder->entry);
		items[i].key =
			pool_add(&contexts, builder->entry, maker->shape.key_words * sizeof(u64));
	}
	radix_sort(items, tree->leaves.count);
	pool_deinit(&contexts);
	return items;
}

static void grow_nodes(struct builder *builder)
{
	struct call_tree *tree = builder->tree;
	CLEANUP(free_pointer) struct sort_item *order = order_leaves(builder);

	vector_push(&tree->nodes, (struct call_node){ .row = NO_ID });
	for (size_t i = 0; i < tree->leaves.count; i++) {
		struct call_leaf *leaf = &tree->leaves.items[order[i].id];

		builder->context = order[i].key + 1;
		builder->point = point_of(builder, leaf);
		leaf->node = node_for(builder, leaf->node);
		cost_add(&tree->nodes.items[leaf->node].total, leaf->cost);
	}
}

static void link_leaves(struct call_tree *tree)
{
	for (u32 id = 0; id < tree->leaves.count; id++) {
		struct call_leaf *leaf = &tree->leaves.items[id];
		struct call_row *row = &tree->rows.items[leaf->row];

		leaf->next_in_row = row->first_leaf;
		row->first_leaf = id;
		row->longest_own = MAX(row->longest_own, tree->nodes.items[leaf->node].depth);
	}
}

/* Callers come before their callees, so going backwards finishes each node before its parent. */
static void sum_upwards(struct call_tree *tree)
{
	CLEANUP(free_pointer) u32 *heights = xcalloc(tree->nodes.count, sizeof(u32));

	for (u32 id = tree->nodes.count - 1; id; id--) {
		struct call_node *node = &tree->nodes.items[id];

		cost_add(&tree->nodes.items[node->parent].total, node->total);
		heights[node->parent] = MAX(heights[node->parent], heights[id] + 1);
		if (node->row == NO_ID)
			continue;

		struct call_row *row = &tree->rows.items[node->row];
		node->next_in_row = row->first_node;
		row->first_node = id;
		row->longest_to_leaf = MAX(row->longest_to_leaf, heights[id] + 1);
		row->longest_to_root = MAX(row->longest_to_root, node->depth);
	}
}

/* Walks the tree depth first, keeping the innermost node of each row that is on the path. */
static void find_recursion(struct call_tree *tree)
{
	CLEANUP(free_pointer) u32 *innermost = xcalloc(tree->rows.count, sizeof(u32));
	struct call_node *nodes = tree->nodes.items;

	for (u32 id = nodes[0].first_child; id;) {
		nodes[id].outer = innermost[nodes[id].row];
		innermost[nodes[id].row] = id;

		u32 next = nodes[id].first_child;
		for (; id && !next; id = nodes[id].parent) {
			innermost[nodes[id].row] = nodes[id].outer;
			next = nodes[id].next_sibling;
		}
		id = next;
	}
}

/* A sample counts once in each row that it passes through, and in its own. */
static void credit_children(const struct builder *builder, const struct field *field, u32 sum)
{
	const struct call_tree *tree = builder->tree;
	const struct call_node *nodes = tree->nodes.items;
	u64 *totals = bulk_zeroed(tree->nodes.count * sizeof(u64));

	vector_for_each(leaf, &tree->leaves) {
		const struct point point = point_of(builder, leaf);
		const u64 amount =
			field->amount ? field->amount(builder->maker->namer, &point, leaf->cost)
				      : leaf->cost.period;
		u32 id = leaf->node;

		totals[id] += amount;
		while (id && nodes[id].row != leaf->row)
			id = nodes[id].parent;
		if (!id)
			row_at(builder->rows, leaf->row)->sums[sum] += amount;
	}
	for (u32 id = tree->nodes.count - 1; id; id--) {
		totals[nodes[id].parent] += totals[id];
		if (!nodes[id].outer)
			row_at(builder->rows, nodes[id].row)->sums[sum] += totals[id];
	}
	bulk_free(totals, tree->nodes.count * sizeof(u64));
}

void call_tree_build(struct call_tree *tree, const struct row_maker *maker,
		     const struct observations *part, struct tally *rows)
{
	const struct named_stacks *named = &maker->stacks->parts[part->index];
	const size_t memo_size = part->stacks.nodes.count * sizeof(struct memo);
	struct builder builder = {
		.tree = tree,
		.maker = maker,
		.part = part,
		.named = named,
		.rows = rows,
		.node_of_stack = bulk_zeroed(memo_size),
		.row_of_frame = xcalloc(named->frames.count, sizeof(struct memo)),
		.entry = xcalloc(tally_stride(maker->shape), sizeof(u64)),
	};

	grow_nodes(&builder);
	bulk_free(builder.node_of_stack, memo_size);
	free(builder.row_of_frame);
	free(builder.entry);
	hash_index_deinit(&builder.index);
	vector_deinit(&builder.path);

	while (tree->rows.count < rows->count)
		vector_push(&tree->rows, (struct call_row){ .first_leaf = NO_ID });
	link_leaves(tree);
	sum_upwards(tree);
	if (maker->columns->children) {
		find_recursion(tree);
		credit_children(&builder, &field_children, SUM_CHILDREN);
		vector_for_each(column, &maker->columns->shown)
			if (column->field && column->field->with_children && column->field->amount)
				credit_children(&builder, column->field, column->sum);
	}
}

void call_tree_deinit(struct call_tree *tree)
{
	vector_deinit(&tree->nodes);
	vector_deinit(&tree->leaves);
	vector_deinit(&tree->rows);
}
