#include "profile/calls/spots.h"

static const struct call_tree *tree_of(const struct spot_mover *mover, size_t part)
{
	return &mover->profile->parts.items[part].tree;
}

static struct cost cost_less(struct cost a, struct cost b)
{
	return (struct cost){ a.period - b.period, a.samples - b.samples };
}

/* Going down, from callers to callees. */

/* Slots are never cleared: one counts only if what it leads to names the same node. */
static u32 mark_at(const struct spot_mover *mover, u16 part, u32 node)
{
	const u32 id = mover->slots[part][node];
	const struct own_mark *marks = mover->marks.items;

	return id < mover->marks.count && marks[id].node == node && marks[id].part == part ? id : 0;
}

static u32 add_mark(struct spot_mover *mover, u16 part, u32 node, u32 parent)
{
	const u32 id = mover->marks.count;

	vector_push(&mover->marks,
		    (struct own_mark){ .node = node,
				       .parent = parent,
				       .next_sibling = mover->marks.items[parent].first_child,
				       .part = part });
	mover->marks.items[parent].first_child = id;
	return mover->slots[part][node] = id;
}

/* Marks the node and its callers, each after its parent. The root must have a mark. */
static u32 mark_path(struct spot_mover *mover, u16 part, u32 node)
{
	const struct call_node *nodes = tree_of(mover, part)->nodes.items;
	u32 mark;

	for (; !(mark = mark_at(mover, part, node)); node = nodes[node].parent)
		vector_push(&mover->path, node);
	while (mover->path.count)
		mark = add_mark(mover, part, mover->path.items[--mover->path.count], mark);
	return mark;
}

/* Stacks share most of their nodes, so each node is visited once and its sum passed on. */
static void mark_own_stacks(struct spot_mover *mover, u16 part, const struct call_row *row)
{
	const struct call_leaf *leaves = tree_of(mover, part)->leaves.items;
	const u32 root = add_mark(mover, part, 0, 0);

	for (u32 id = row->first_leaf; id != NO_ID; id = leaves[id].next_in_row) {
		const u32 mark = mark_path(mover, part, leaves[id].node);

		cost_add(&mover->marks.items[mark].cost, leaves[id].cost);
	}
	for (struct own_mark *mark = &vector_last(&mover->marks); mark > mover->marks.items + root;
	     mark--)
		cost_add(&mover->marks.items[mark->parent].cost, mark->cost);
}

/* The root may have a callee for every sample, so this must not look at the unmarked ones. */
static void add_own_callees(struct spot_mover *mover, u16 part, u32 node)
{
	const struct own_mark *marks = mover->marks.items;

	for (u32 id = marks[mark_at(mover, part, node)].first_child; id;
	     id = marks[id].next_sibling)
		vector_push(&mover->moved,
			    (struct spot){ marks[id].cost, marks[id].node, part, true });
}

static void add_other_samples(struct spot_mover *mover, u16 part, u32 node)
{
	const struct cost cost = cost_less(tree_of(mover, part)->nodes.items[node].total,
					   mover->marks.items[mark_at(mover, part, node)].cost);

	if (cost.samples)
		vector_push(&mover->moved, (struct spot){ cost, node, part, false });
}

static void move_down(struct spot_mover *mover, struct spot spot)
{
	const struct call_node *nodes = tree_of(mover, spot.part)->nodes.items;

	if (spot.own)
		add_own_callees(mover, spot.part, spot.node);
	else
		for (u32 id = nodes[spot.node].first_child; id; id = nodes[id].next_sibling)
			add_other_samples(mover, spot.part, id);
}

/* Own samples start at their outermost frame, and the others at their outermost in the row. */
static void start_at_callers(struct spot_mover *mover, u16 part, const struct call_row *row)
{
	const struct call_node *nodes = tree_of(mover, part)->nodes.items;

	mark_own_stacks(mover, part, row);
	add_own_callees(mover, part, 0);
	for (u32 id = row->first_node; id; id = nodes[id].next_in_row)
		if (!nodes[id].outer)
			add_other_samples(mover, part, id);
}

/* Going up, from callees to callers. */

/* Spots that meet at a node become one. */
static void add_to_node(struct spot_mover *mover, u16 part, u32 node, struct cost cost)
{
	u32 *slot = &mover->slots[part][node];

	if (!node)
		return;
	if (*slot < mover->moved.count && mover->moved.items[*slot].node == node &&
	    mover->moved.items[*slot].part == part) {
		cost_add(&mover->moved.items[*slot].cost, cost);
	} else {
		*slot = mover->moved.count;
		vector_push(&mover->moved, (struct spot){ .cost = cost, node, part });
	}
}

/* Starts samples at `node`, and takes them off the outer frame of the row that counts them too. */
static void start_inside(struct spot_mover *mover, u16 part, u32 node, u32 outer, struct cost cost)
{
	add_to_node(mover, part, node, cost);
	add_to_node(mover, part, outer, cost_less((struct cost){ 0 }, cost));
}

/* Own samples start at their innermost frame, and the others at their innermost in the row. */
static void start_at_callees(struct spot_mover *mover, u16 part, const struct call_row *row)
{
	const struct call_tree *tree = tree_of(mover, part);
	const struct call_node *nodes = tree->nodes.items;

	for (u32 id = row->first_node; id; id = nodes[id].next_in_row)
		start_inside(mover, part, id, nodes[id].outer, nodes[id].total);
	for (u32 id = row->first_leaf; id != NO_ID; id = tree->leaves.items[id].next_in_row) {
		const struct call_leaf *leaf = &tree->leaves.items[id];

		start_inside(mover, part, leaf->node,
			     row->first_node ? call_leaf_in_own_row(tree, leaf) : 0, leaf->cost);
	}
}

void spots_start(struct spot_mover *mover, const struct row *row, bool callers_first)
{
	mover->callers_first = callers_first;
	mover->moved.count = mover->marks.count = 0;
	vector_push(&mover->marks, (struct own_mark){ .node = NO_ID });
	for (size_t part = 0; part < mover->profile->parts.count; part++) {
		const struct call_row *own = profile_call_row(mover->profile, part, row);

		if (own)
			(callers_first ? start_at_callers : start_at_callees)(mover, part, own);
	}
}

void spots_move(struct spot_mover *mover, const struct spot *spots, size_t count)
{
	mover->moved.count = 0;
	for (const struct spot *spot = spots; spot < spots + count; spot++) {
		if (mover->callers_first)
			move_down(mover, *spot);
		else
			add_to_node(mover, spot->part, spot_node(mover->profile, *spot)->parent,
				    spot->cost);
	}
}

static size_t slots_size(const struct spot_mover *mover, size_t part)
{
	return tree_of(mover, part)->nodes.count * sizeof(u32);
}

void spot_mover_init(struct spot_mover *mover, const struct profile *profile)
{
	*mover = (struct spot_mover){ .profile = profile,
				      .slots = xcalloc(profile->parts.count, sizeof(u32 *)) };
	for (size_t part = 0; part < profile->parts.count; part++)
		mover->slots[part] = bulk_table(slots_size(mover, part));
}

void spot_mover_deinit(struct spot_mover *mover)
{
	for (size_t part = 0; part < mover->profile->parts.count; part++)
		bulk_free(mover->slots[part], slots_size(mover, part));
	free(mover->slots);
	vector_deinit(&mover->moved);
	vector_deinit(&mover->marks);
	vector_deinit(&mover->path);
}
