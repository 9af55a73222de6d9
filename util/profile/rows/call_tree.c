#include "profile/rows/call_tree.h"

#include "base/sort.h"

/*
 * The row of a frame also depends on its sample's other keys, such as the command. Those make a
 * context; leaves are taken context by context, and what was worked out holds within one.
 */
struct memo {
	u32 context; /* plus one */
	u32 value;
};

/* Leaves are taken in batches, so that the cache misses of each step overlap. */
#define STACKS_PER_BATCH 2048

struct builder {
	struct call_tree *tree;
	const struct row_maker *maker;
	const struct observations *part;
	const struct named_stacks *named;
	struct tally *rows;

	u32 context;
	struct memo *node_of_stack; /* by node of the stack table */
	struct memo *row_of_frame;  /* by named frame */
	struct hash_index index;
	u32_vector new_stacks; /* of the batch, which have no node yet; callers first */

	/* Rows on their way into the tally, and the frame of each. */
	u64 *entries;
	u32 entry_frames[TALLY_BATCH];
	size_t entry_count;
};

static void flush_rows(struct builder *builder)
{
	u32 ids[TALLY_BATCH];

	tally_add(builder->rows, builder->entries, builder->entry_count, ids);
	for (size_t i = 0; i < builder->entry_count; i++)
		builder->row_of_frame[builder->entry_frames[i]].value = ids[i];
	builder->entry_count = 0;
}

static void ask_for_row(struct builder *builder, u32 frame, struct point point)
{
	if (builder->row_of_frame[frame].context == builder->context)
		return;
	builder->row_of_frame[frame].context = builder->context;
	point.place = builder->named->frames.items[frame].place;
	row_write(builder->maker, &point, (struct cost){ 0 },
		  builder->entries + builder->entry_count * tally_stride(builder->maker->shape));
	builder->entry_frames[builder->entry_count] = frame;
	if (++builder->entry_count == TALLY_BATCH)
		flush_rows(builder);
}

static bool same_call(const struct call_node *a, const struct call_node *b)
{
	return a->parent == b->parent && a->step == b->step && a->row == b->row;
}

static u32 add_child(struct call_tree *tree, struct call_node node)
{
	struct call_node *parent = &tree->nodes.items[node.parent];

	node.depth = parent->depth + 1;
	node.next_sibling = parent->first_child;
	parent->first_child = tree->nodes.count;
	vector_push(&tree->nodes, node);
	return tree->nodes.count - 1;
}

/*
 * Frames of one function share a node, which keeps the tree small. An address without a symbol has
 * none to share with, and broken stacks bring so many of those that looking would be slow.
 */
static u32 child_for(struct builder *builder, u32 parent, u32 frame)
{
	struct call_tree *tree = builder->tree;
	const struct named_frame *named = &builder->named->frames.items[frame];
	const struct call_node *nodes = tree->nodes.items;
	const struct call_node wanted = {
		.parent = parent,
		.step = named->step,
		.row = builder->maker->columns->children ? builder->row_of_frame[frame].value
							 : NO_ID,
	};

	if (!named->place.symbol)
		return add_child(tree, wanted);
	/* Most nodes have one child, which comes right after them and needs no index. */
	if (parent + 1 == tree->nodes.count)
		return add_child(tree, wanted);
	if (same_call(&nodes[parent + 1], &wanted))
		return parent + 1;

	const u64 hash = hash_mix(hash_mix(0, (u64)wanted.step << 32 | wanted.row), parent);
	const u32 found =
		hash_index_find(&builder->index, hash, id, same_call(&nodes[id], &wanted));
	if (found != NO_ID)
		return found;
	hash_index_add(&builder->index, hash, tree->nodes.count);
	return add_child(tree, wanted);
}

static struct point point_of(const struct builder *builder, const struct call_leaf *leaf)
{
	return (struct point){ .part = builder->part,
			       .observation =
				       tally_entry(&builder->part->tally, leaf->observation) };
}

/* Adds to the batch the part of the leaf's stack that is new in this context. */
static void list_new_stacks(struct builder *builder, const struct call_leaf *leaf)
{
	const struct stack_node *stacks = builder->part->stacks.nodes.items;
	const u32 *first_frames = builder->named->first_frames;
	const size_t first = builder->new_stacks.count;

	for (u32 stack = leaf->node;
	     stack && builder->node_of_stack[stack].context != builder->context;
	     stack = stacks[stack].parent) {
		builder->node_of_stack[stack].context = builder->context;
		vector_push(&builder->new_stacks, stack);
	}
	vector_reverse_from(&builder->new_stacks, first);
	for (size_t i = first; builder->maker->columns->children && i < builder->new_stacks.count;
	     i++) {
		const u32 frame = stacks[builder->new_stacks.items[i]].frame;

		for (u32 named = first_frames[frame]; named < first_frames[frame + 1]; named++)
			ask_for_row(builder, named, point_of(builder, leaf));
	}
}

static void add_new_stacks(struct builder *builder)
{
	const struct stack_node *stacks = builder->part->stacks.nodes.items;
	const u32 *first_frames = builder->named->first_frames;

	flush_rows(builder);
	vector_for_each(stack, &builder->new_stacks) {
		const u32 frame = stacks[*stack].frame;
		u32 node = builder->node_of_stack[stacks[*stack].parent].value;

		for (u32 named = first_frames[frame]; named < first_frames[frame + 1]; named++)
			node = child_for(builder, node, named);
		builder->node_of_stack[*stack].value = node;
	}
	builder->new_stacks.count = 0;
}

/* By context, and within one by time, so that a caller's row gets the point of its first sample. */
static void order_leaves(const struct builder *builder, struct sort_item *items)
{
	const struct row_maker *maker = builder->maker;
	const struct call_tree *tree = builder->tree;
	AUTO_FREE u32 *row_contexts = xcalloc(builder->rows->count, sizeof(u32));
	CLEANUP(pool_deinit) struct pool contexts = { 0 };

	for (u32 id = 0; id < builder->rows->count; id++) {
		row_write_key(maker, &row_at(builder->rows, id)->point, KEYS_BESIDES_CODE,
			      builder->entries);
		row_contexts[id] =
			pool_add(&contexts, builder->entries, maker->shape.key_words * sizeof(u64));
	}
	for (u32 i = 0; i < tree->leaves.count; i++)
		items[i].key =
			observation_rank(&maker->namer->scan->layout,
					 point_of(builder, &tree->leaves.items[i]).observation);
	radix_sort(items, tree->leaves.count);
	for (u32 i = 0; i < tree->leaves.count; i++)
		items[i].key = row_contexts[tree->leaves.items[items[i].id].row];
	radix_sort(items, tree->leaves.count);
}

static void grow_nodes(struct builder *builder)
{
	struct call_tree *tree = builder->tree;
	const size_t count = tree->leaves.count;
	struct sort_item *order = bulk_zeroed(count * sizeof(*order));

	for (u32 i = 0; i < count; i++)
		order[i].id = i;
	if (builder->maker->columns->children)
		order_leaves(builder, order);

	vector_push(&tree->nodes, (struct call_node){ .row = NO_ID });
	for (size_t done = 0, listed = 0; done < count;) {
		builder->context = order[done].key + 1;
		while (listed < count && order[listed].key == order[done].key &&
		       builder->new_stacks.count < STACKS_PER_BATCH)
			list_new_stacks(builder, &tree->leaves.items[order[listed++].id]);
		add_new_stacks(builder);
		for (; done < listed; done++) {
			struct call_leaf *leaf = &tree->leaves.items[order[done].id];

			leaf->node = builder->node_of_stack[leaf->node].value;
			cost_add(&tree->nodes.items[leaf->node].total, leaf->cost);
		}
	}
	bulk_free(order, count * sizeof(*order));
}

static void link_leaves(struct call_tree *tree)
{
	for (u32 id = 0; id < tree->leaves.count; id++) {
		struct call_leaf *leaf = &tree->leaves.items[id];
		struct call_row *row = &tree->rows.items[leaf->row];

		leaf->next_in_row = row->first_leaf;
		row->first_leaf = id;
		row->longest_chain = MAX(row->longest_chain, tree->nodes.items[leaf->node].depth);
	}
}

/* Callers come before their callees, so going backwards finishes each node before its parent. */
static void sum_upwards(struct call_tree *tree, bool callers_first)
{
	AUTO_FREE u32 *heights = xcalloc(tree->nodes.count, sizeof(u32));

	for (u32 id = tree->nodes.count - 1; id; id--) {
		struct call_node *node = &tree->nodes.items[id];

		cost_add(&tree->nodes.items[node->parent].total, node->total);
		heights[node->parent] = MAX(heights[node->parent], heights[id] + 1);
		if (node->row == NO_ID)
			continue;

		struct call_row *row = &tree->rows.items[node->row];
		node->next_in_row = row->first_node;
		row->first_node = id;
		row->longest_chain =
			MAX(row->longest_chain, callers_first ? heights[id] + 1 : node->depth);
	}
}

/* Walks the tree depth first, keeping the innermost node of each row that is on the path. */
static void find_recursion(struct call_tree *tree)
{
	AUTO_FREE u32 *innermost = xcalloc(tree->rows.count, sizeof(u32));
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
	u64 *totals = bulk_table(tree->nodes.count * sizeof(u64));

	vector_for_each(leaf, &tree->leaves) {
		const struct point point = point_of(builder, leaf);
		const u64 amount =
			field->amount ? field->amount(builder->maker->namer, &point, leaf->cost)
				      : leaf->cost.period;

		totals[leaf->node] += amount;
		if (!call_leaf_in_own_row(tree, leaf))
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
	const size_t stacks_size = part->stacks.nodes.count * sizeof(struct memo);
	const size_t frames_size = named->frames.count * sizeof(struct memo);
	struct builder builder = {
		.tree = tree,
		.maker = maker,
		.part = part,
		.named = named,
		.rows = rows,
		.node_of_stack = bulk_table(stacks_size),
		.row_of_frame = bulk_table(frames_size),
		.entries = xcalloc(TALLY_BATCH, tally_stride(maker->shape) * sizeof(u64)),
	};

	grow_nodes(&builder);
	bulk_free(builder.node_of_stack, stacks_size);
	bulk_free(builder.row_of_frame, frames_size);
	free(builder.entries);
	hash_index_deinit(&builder.index);
	vector_deinit(&builder.new_stacks);

	while (tree->rows.count < rows->count)
		vector_push(&tree->rows, (struct call_row){ .first_leaf = NO_ID });
	link_leaves(tree);
	sum_upwards(tree, maker->stacks->naming.callers_first);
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
