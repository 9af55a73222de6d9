#include "profile/calls/stack_tree_order.h"

#define PREFETCH_DISTANCE 16

/* What is known of a row of one part. */
struct row_memo {
	u32 context;  /* NO_ID if the row is not shown */
	u32 own_node; /* that of its own place; NO_ID until it is needed */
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

	struct tally addresses;
	/* Samples without a stack, whose addresses are looked up a batch at a time. */
	struct address_entry waiting[TALLY_BATCH];
	u32 waiting_stacks[TALLY_BATCH]; /* indexes into the tree's */
	u32 waiting_count;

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

static u32 frame_of_address(struct grower *grower, u32 dso, u64 address)
{
	const struct address_entry entry = { dso, address, 0 };
	u32 id;

	tally_add(&grower->addresses, (const u64 *)&entry, 1, &id);
	return id;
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

/* Without keys of code a frame's label is empty, and makes no node. */
static u32 labelled_child_of(struct grower *grower, u32 parent, u32 frame)
{
	return grower->tree->frames.pool.entries.items[frame].length
		       ? child_of(grower, parent, frame)
		       : parent;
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
					      ? frame_of_address(grower, raw->dso, raw->address)
					      : label_of_keys(grower, &point, true));
		}
		if (grower->request->by_address)
			return child_of(grower, node, *label - 1);
		node = labelled_child_of(grower, node, *label - 1);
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

static const struct row *row_of(const struct grower *grower, u32 id)
{
	return profile_row(grower->profile, (struct tally_ref){ grower->part->index, id });
}

static u32 node_of_row(struct grower *grower, u32 id)
{
	struct row_memo *memo = &grower->rows[id];

	if (memo->own_node == NO_ID)
		memo->own_node = labelled_child_of(
			grower, 0, label_of_keys(grower, &row_of(grower, id)->point, true));
	return memo->own_node;
}

static void settle_waiting(struct grower *grower)
{
	u32 frames[TALLY_BATCH];

	tally_add(&grower->addresses, (const u64 *)grower->waiting, grower->waiting_count, frames);
	for (u32 i = 0; i < grower->waiting_count; i++)
		grower->tree->stacks.items[grower->waiting_stacks[i]].node =
			child_of(grower, 0, frames[i]);
	grower->waiting_count = 0;
}

/* The stack that was added last is to get the node of this address. */
static void wait_for_address(struct grower *grower, const struct place *place)
{
	grower->waiting[grower->waiting_count] =
		(struct address_entry){ place->dso, place->address, 0 };
	grower->waiting_stacks[grower->waiting_count] = grower->tree->stacks.count - 1;
	if (++grower->waiting_count == TALLY_BATCH)
		settle_waiting(grower);
}

static bool row_is_shown(const struct grower *grower, const struct row *row)
{
	const u32 event = point_event(grower->profile->namer, &row->point);

	return grower->shown_events[event] &&
	       row_reaches_limit(grower->profile, row, event, grower->request->percent_limit);
}

static void label_contexts(struct grower *grower, u32 row_count)
{
	for (u32 id = 0; id < row_count; id++) {
		const struct row *row = row_of(grower, id);

		if (id + 2 * ROW_PREFETCH_DISTANCE < row_count)
			rows_prefetch(row_of(grower, id + 2 * ROW_PREFETCH_DISTANCE),
				      row_of(grower, id + ROW_PREFETCH_DISTANCE));
		grower->rows[id] = (struct row_memo){
			.context = row_is_shown(grower, row)
					   ? label_of_keys(grower, &row->point, false)
					   : NO_ID,
			.own_node = NO_ID,
		};
	}
}

static u32 thread_of(struct grower *grower, const struct point *point)
{
	if (!grower->request->by_thread)
		return 0;

	const struct namer *namer = grower->profile->namer;
	u32 *label = &grower->label_of_thread[point_facet(namer, point, FACET_THREAD)];
	if (!*label) {
		add_value(grower, &key_pid, point);
		*label = 1 + take_label(grower, &grower->tree->threads);
	}
	return *label - 1;
}

static void add_leaf(struct grower *grower, const struct call_leaf *leaf)
{
	const struct row_maker *maker = &grower->profile->maker;
	const u32 context = grower->rows[leaf->row].context;

	if (context == NO_ID)
		return;

	struct point point = observation_point(maker->namer, &(struct key_needs){ 0 }, grower->part,
					       leaf->observation);
	const u32 stack = maker->stacks ? stack_names_apply(maker->stacks, &point) : EMPTY_STACK;
	const u32 node = node_of_stack(grower, stack, &point);

	vector_push(&grower->tree->stacks,
		    (struct tree_stack){ point_event(maker->namer, &point), context,
					 thread_of(grower, &point), node, leaf->cost });
	if (node)
		return;
	if (grower->request->by_address)
		wait_for_address(grower, &point.place);
	else
		vector_last(&grower->tree->stacks).node = node_of_row(grower, leaf->row);
}

static void add_part(struct grower *grower, size_t index)
{
	const struct profile *profile = grower->profile;
	const struct part_rows *rows = &profile->parts.items[index];
	const struct observations *part = profile->namer->scan->parts.items[index];
	const size_t named =
		profile->maker.stacks ? profile->stack_names.parts[index].frames.count : 0;
	const size_t stacks_size = part->stacks.nodes.count * sizeof(u32);

	grower->part = part;
	grower->node_of_stack = bulk_table(stacks_size);
	grower->frame_of_named = xcalloc(named, sizeof(u32));
	grower->label_of_thread = xcalloc(part->recording->machine.threads.all.count, sizeof(u32));
	grower->rows = xcalloc(rows->rows.count, sizeof(*grower->rows));
	label_contexts(grower, rows->rows.count);
	for (size_t i = 0; i < rows->tree.leaves.count; i++) {
		const struct call_leaf *leaf = &rows->tree.leaves.items[i];

		if (i + PREFETCH_DISTANCE < rows->tree.leaves.count)
			__builtin_prefetch(&grower->rows[leaf[PREFETCH_DISTANCE].row]);
		add_leaf(grower, leaf);
	}
	settle_waiting(grower);
	bulk_free(grower->node_of_stack, stacks_size);
	free(grower->frame_of_named);
	free(grower->label_of_thread);
	free(grower->rows);
}

void stack_tree_init(struct stack_tree *tree, const struct profile *profile,
		     const struct stack_tree_request *request)
{
	struct grower grower = {
		.tree = tree,
		.profile = profile,
		.request = request,
		.shown_events = xcalloc(profile->namer->scan->events.count, sizeof(bool)),
	};

	*tree = (struct stack_tree){ 0 };
	tally_init(&grower.addresses, (struct tally_shape){ .key_words = 2 });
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
	stack_tree_put_in_order(tree, &grower.addresses);
	tally_deinit(&grower.addresses);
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
	vector_deinit(&tree->addresses);
	vector_deinit(&tree->nodes);
	vector_deinit(&tree->stacks);
}
