#include "profile/calls/stack_tree.h"

#include "base/sort.h"

#include <endian.h>

/* What is known of a row of one part. */
struct row_memo {
	const struct row *row; /* the profile's own; NULL until it is looked up */
	u32 context;
	u32 frame; /* of its own place; NO_ID until it is needed */
};

/* While the tree grows, ids are in the order of arrival. */
struct grower {
	struct stack_tree *tree;
	const struct profile *profile;
	const struct stack_tree_request *request;
	bool *shown_events;
	u32_vector first_children; /* by node; its other children are in the index */
	struct hash_index index;
	u32_vector outermost; /* by frame: its node below the root, which may have a great many */
	struct text label;
	u32_vector path;

	/* For the part at hand; the ids are stored plus one. */
	const struct observations *part;
	u32 *node_of_stack, *frame_of_named, *label_of_thread;
	struct row_memo *rows;
};

static u32 take_label(struct grower *grower, struct labels *labels)
{
	const u32 id = pool_add(&labels->pool, text_string(&grower->label), grower->label.count);

	grower->label.count = 0;
	return id;
}

static void add_value(struct grower *grower, const struct key *key, const struct point *point)
{
	text_add_key_value(&grower->label, &grower->profile->maker, key, point, 1);
	text_add_char(&grower->label, '\0');
}

static u32 label_of_keys(struct grower *grower, const struct point *point, bool of_code)
{
	vector_for_each(column, &grower->profile->options.columns->shown)
		if (column->key && column->key->of_code == of_code &&
		    column->key != grower->request->unlabelled_key)
			add_value(grower, column->key, point);
	return take_label(grower, of_code ? &grower->tree->frames : &grower->tree->contexts);
}

static u32 label_of_address(struct grower *grower, u32 dso, u64 address)
{
	const struct frame_address label = { htobe32(dso), htobe64(address) };

	return pool_add(&grower->tree->frames.pool, &label, sizeof(label));
}

static u32 child_of(struct grower *grower, u32 parent, u32 frame)
{
	const struct tree_node *nodes = grower->tree->nodes.items;
	const u32 first = grower->first_children.items[parent], child = grower->tree->nodes.count;

	if (!parent) {
		while (grower->outermost.count <= frame)
			vector_push(&grower->outermost, 0);
		if (grower->outermost.items[frame])
			return grower->outermost.items[frame];
		grower->outermost.items[frame] = child;
	} else if (!first) {
		grower->first_children.items[parent] = child;
	} else if (nodes[first].frame == frame) {
		return first;
	} else {
		const u64 hash = hash_mix(0, (u64)parent << 32 | frame);
		const u32 found =
			hash_index_find(&grower->index, hash, id,
					nodes[id].parent == parent && nodes[id].frame == frame);
		if (found != NO_ID)
			return found;
		hash_index_add(&grower->index, hash, child);
	}
	vector_push(&grower->tree->nodes, (struct tree_node){ parent, frame });
	vector_push(&grower->first_children, 0);
	return child;
}

/* Adds a frame of the part's stack table, which may stand for several functions, or for none. */
static u32 descend(struct grower *grower, u32 node, u32 frame, struct point point)
{
	const struct named_stacks *named = &grower->profile->stack_names.parts[grower->part->index];
	const struct stack_frame *raw = &grower->part->stacks.frames.items[frame];

	for (u32 id = named->first_frames[frame]; id < named->first_frames[frame + 1]; id++) {
		u32 *label = &grower->frame_of_named[id];

		if (unlikely(!*label)) {
			point.place = named->frames.items[id].place;
			*label = 1 + (grower->request->by_address
					      ? label_of_address(grower, raw->dso, raw->address)
					      : label_of_keys(grower, &point, true));
		}
		/* Without keys of code there are only contexts. */
		if (grower->tree->frames.pool.entries.items[*label - 1].length)
			node = child_of(grower, node, *label - 1);
		if (grower->request->by_address)
			break;
	}
	return node;
}

static u32 node_of_stack(struct grower *grower, u32 stack, const struct point *point)
{
	const struct stack_node *stacks = grower->part->stacks.nodes.items;

	for (; stack && !grower->node_of_stack[stack]; stack = stacks[stack].parent)
		vector_push(&grower->path, stack);

	u32 node = stack ? grower->node_of_stack[stack] - 1 : 0;
	while (grower->path.count) {
		stack = grower->path.items[--grower->path.count];
		node = descend(grower, node, stacks[stack].frame, *point);
		grower->node_of_stack[stack] = node + 1;
	}
	return node;
}

static u32 node_of_own_place(struct grower *grower, struct row_memo *memo,
			     const struct point *point)
{
	if (grower->request->by_address)
		return child_of(grower, 0,
				label_of_address(grower, point->place.dso, point->place.address));
	if (memo->frame == NO_ID)
		memo->frame = label_of_keys(grower, &memo->row->point, true);
	return grower->tree->frames.pool.entries.items[memo->frame].length
		       ? child_of(grower, 0, memo->frame)
		       : 0;
}

static struct row_memo *row_memo_of(struct grower *grower, u32 id)
{
	struct row_memo *memo = &grower->rows[id];

	if (!memo->row) {
		memo->row =
			profile_row(grower->profile, (struct tally_ref){ grower->part->index, id });
		memo->context = label_of_keys(grower, &memo->row->point, false);
		memo->frame = NO_ID;
	}
	return memo;
}

static u32 thread_of(struct grower *grower, const struct point *point)
{
	if (!grower->request->by_thread)
		return 0;

	const struct namer *namer = grower->profile->maker.namer;
	u32 *label = &grower->label_of_thread[point_facet(namer, point, FACET_THREAD)];
	if (!*label) {
		add_value(grower, &key_pid, point);
		*label = 1 + take_label(grower, &grower->tree->threads);
	}
	return *label - 1;
}

static void add_leaf(struct grower *grower, const struct call_leaf *leaf)
{
	const struct profile *profile = grower->profile;
	const struct namer *namer = profile->maker.namer;
	struct point point =
		observation_point(namer, &(struct key_needs){ 0 }, grower->part, leaf->observation);
	const u32 event = point_event(namer, &point);

	if (!grower->shown_events[event])
		return;

	struct row_memo *memo = row_memo_of(grower, leaf->row);
	if (100 * (double)memo->row->sums[SUM_PERIOD] <
	    grower->request->percent_limit * (double)profile_total(profile, event).period)
		return;

	const u32 stack = profile->maker.stacks ? stack_names_apply(profile->maker.stacks, &point)
						: EMPTY_STACK;
	const u32 node =
		node_of_stack(grower, stack, &point) ?: node_of_own_place(grower, memo, &point);
	vector_push(&grower->tree->stacks,
		    (struct tree_stack){ event, memo->context, thread_of(grower, &point), node,
					 leaf->cost });
}

static void add_part(struct grower *grower, size_t index)
{
	const struct profile *profile = grower->profile;
	const struct part_rows *rows = &profile->parts.items[index];
	const struct observations *part = profile->maker.namer->scan->parts.items[index];
	const size_t named =
		profile->maker.stacks ? profile->stack_names.parts[index].frames.count : 0;
	const size_t stacks_size = part->stacks.nodes.count * sizeof(u32);

	grower->part = part;
	grower->node_of_stack = bulk_zeroed(stacks_size);
	grower->frame_of_named = xcalloc(named, sizeof(u32));
	grower->label_of_thread = xcalloc(part->recording->machine.threads.all.count, sizeof(u32));
	grower->rows = xcalloc(rows->rows.count, sizeof(*grower->rows));
	vector_for_each(leaf, &rows->tree.leaves)
		add_leaf(grower, leaf);
	bulk_free(grower->node_of_stack, stacks_size);
	free(grower->frame_of_named);
	free(grower->label_of_thread);
	free(grower->rows);
}

/* Returns the rank of each id. */
static u32 *rank_labels(struct labels *labels)
{
	const size_t count = labels_count(labels);
	CLEANUP(free_pointer) struct sort_item *items = xcalloc(count, sizeof(*items));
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

/* Puts the nodes in preorder, and returns the new id of each. Parents precede their children. */
static u32 *order_nodes(struct stack_tree *tree, const u32 *frame_ranks)
{
	const size_t count = tree->nodes.count;
	const struct tree_node *nodes = tree->nodes.items;
	CLEANUP(free_pointer) u32 *sizes = xcalloc(count, sizeof(u32)); /* of what is below */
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
	CLEANUP(free_pointer) struct sort_item *items = xcalloc(count, sizeof(*items));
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

static void put_in_order(struct stack_tree *tree)
{
	CLEANUP(free_pointer) u32 *frames = rank_labels(&tree->frames);
	CLEANUP(free_pointer) u32 *contexts = rank_labels(&tree->contexts);
	CLEANUP(free_pointer) u32 *threads = rank_labels(&tree->threads);
	CLEANUP(free_pointer) u32 *nodes = order_nodes(tree, frames);

	vector_for_each(stack, &tree->stacks) {
		stack->context = contexts[stack->context];
		stack->thread = threads[stack->thread];
		stack->node = nodes[stack->node];
	}
	merge_stacks(tree);
}

void stack_tree_init(struct stack_tree *tree, const struct profile *profile,
		     const struct stack_tree_request *request)
{
	struct grower grower = {
		.tree = tree,
		.profile = profile,
		.request = request,
		.shown_events = xcalloc(profile->maker.namer->scan->events.count, sizeof(bool)),
	};

	*tree = (struct stack_tree){ 0 };
	vector_push(&tree->nodes, (struct tree_node){ 0 });
	vector_push(&grower.first_children, 0);
	vector_for_each(table, &profile->tables)
		vector_for_each(event, &table->events)
			grower.shown_events[*event] = true;
	for (size_t part = 0; part < profile->parts.count; part++)
		add_part(&grower, part);
	free(grower.shown_events);
	vector_deinit(&grower.first_children);
	hash_index_deinit(&grower.index);
	vector_deinit(&grower.outermost);
	text_deinit(&grower.label);
	vector_deinit(&grower.path);
	put_in_order(tree);
}

static void labels_deinit(struct labels *labels)
{
	pool_deinit(&labels->pool);
	free(labels->ids);
}

void stack_tree_deinit(struct stack_tree *tree)
{
	labels_deinit(&tree->frames);
	labels_deinit(&tree->contexts);
	labels_deinit(&tree->threads);
	vector_deinit(&tree->nodes);
	vector_deinit(&tree->stacks);
}
