/*
 * A node of a graph stands for a set of spots in the call trees, all with the same steps behind
 * them. Moving every spot one frame on and sorting them by step gives the node's children.
 */
#include "profile/calls/call_graph.h"

#include "base/sort.h"

#include <math.h>

/* All that walks a graph recurses. Only inlined frames can make a stack deeper than this. */
#define LEVEL_LIMIT 8192

struct spot {
	struct cost cost;
	u32 node;
	u16 part;
	bool own; /* going down: it follows the row's own samples, else all the others */
};

/* A range of `spots` with one step. */
struct bundle {
	size_t start, end;
	u32 step;
	struct cost cost;
};

/* A node that has an own cost. That of a root is never read. */
struct mark {
	struct cost *cost, *parent_cost;
};

struct graph_builder {
	const struct profile *profile;
	struct graph_request request;
	struct call_graph graph;
	u32 level;
	struct cost **own_costs; /* by part and node: of the row's own samples at and below it */
	VECTOR(struct mark) marked;
	VECTOR(struct spot) spots, moved;
	VECTOR(struct bundle) bundles;
	VECTOR(struct sort_item) order;
};

static const struct call_tree *tree_of(const struct graph_builder *builder, size_t part)
{
	return &builder->profile->parts.items[part].tree;
}

static struct cost cost_less(struct cost a, struct cost b)
{
	return (struct cost){ a.period - b.period, a.samples - b.samples };
}

static struct cost cost_below(const struct graph_builder *builder, u16 part, u32 node, bool own)
{
	const struct cost own_cost = builder->own_costs[part][node];

	return own ? own_cost
		   : cost_less(tree_of(builder, part)->nodes.items[node].total, own_cost);
}

static void add_spot(struct graph_builder *builder, struct spot spot)
{
	if (spot.node && spot.cost.samples)
		vector_push(&builder->moved, spot);
}

static void add_callees(struct graph_builder *builder, struct spot spot)
{
	const struct call_node *nodes = tree_of(builder, spot.part)->nodes.items;

	for (spot.node = nodes[spot.node].first_child; spot.node;
	     spot.node = nodes[spot.node].next_sibling) {
		spot.cost = cost_below(builder, spot.part, spot.node, spot.own);
		add_spot(builder, spot);
	}
}

static void move_on(struct graph_builder *builder, struct bundle bundle)
{
	for (size_t i = bundle.start; i < bundle.end; i++) {
		struct spot spot = builder->spots.items[i];

		if (builder->request.callers_first) {
			add_callees(builder, spot);
		} else {
			spot.node = tree_of(builder, spot.part)->nodes.items[spot.node].parent;
			add_spot(builder, spot);
		}
	}
}

/* Appends the moved spots to `spots` by step, with a bundle for each step that has samples. */
static void bundle_moved(struct graph_builder *builder)
{
	const size_t count = builder->moved.count;

	builder->order.count = 0;
	for (u32 i = 0; i < count; i++) {
		const struct spot *spot = &builder->moved.items[i];

		vector_push(
			&builder->order,
			(struct sort_item){
				tree_of(builder, spot->part)->nodes.items[spot->node].step, i });
	}
	radix_sort(builder->order.items, count);

	const struct sort_item *order = builder->order.items;
	for (size_t i = 0; i < count;) {
		struct bundle bundle = { .start = builder->spots.count, .step = order[i].key };

		for (; i < count && order[i].key == bundle.step; i++) {
			vector_push(&builder->spots, builder->moved.items[order[i].id]);
			cost_add(&bundle.cost, vector_last(&builder->spots).cost);
		}
		bundle.end = builder->spots.count;
		if (bundle.cost.samples)
			vector_push(&builder->bundles, bundle);
	}
	builder->moved.count = 0;
}

static int compare_bundles(const void *left, const void *right, void *context)
{
	const struct graph_builder *builder = context;
	const struct bundle *a = left, *b = right;
	const int by_cost = builder->request.by_step ? 0 : COMPARE(b->cost.period, a->cost.period);

	return by_cost ?: compare_steps(&builder->profile->stack_names, a->step, b->step);
}

/* Drops the bundles from `first` on that are too small, sorts the rest, and sums them all. */
static struct cost select_bundles(struct graph_builder *builder, size_t first)
{
	struct bundle *bundles = builder->bundles.items;
	struct cost sum = { 0 };
	size_t kept = first;

	for (size_t i = first; i < builder->bundles.count; i++)
		cost_add(&sum, bundles[i].cost);

	const u64 least = MAX(builder->request.least_period,
			      (u64)ceil((double)sum.period * builder->request.least_share));
	for (size_t i = first; i < builder->bundles.count; i++)
		if (bundles[i].cost.period >= least)
			bundles[kept++] = bundles[i];
	builder->bundles.count = kept;
	if (kept > first)
		qsort_r(bundles + first, kept - first, sizeof(*bundles), compare_bundles, builder);
	return sum;
}

static void grow_node(struct graph_builder *builder, u32 id, struct bundle bundle);

static void grow_children(struct graph_builder *builder, u32 parent, size_t first_bundle)
{
	struct call_graph *graph = &builder->graph;
	const struct cost below = select_bundles(builder, first_bundle);
	const u32 count = builder->bundles.count - first_bundle, first_child = graph->nodes.count;

	graph->nodes.items[parent].below = below;
	graph->nodes.items[parent].first_child = first_child;
	graph->nodes.items[parent].child_count = count;
	for (u32 i = 0; i < count; i++)
		vector_push(&graph->nodes, (struct graph_node){ .parent = parent });
	for (u32 i = 0; i < count; i++)
		grow_node(builder, first_child + i, builder->bundles.items[first_bundle + i]);
}

static void grow_node(struct graph_builder *builder, u32 id, struct bundle bundle)
{
	struct call_graph *graph = &builder->graph;
	struct graph_node *node = &graph->nodes.items[id];
	const size_t first_spot = builder->spots.count, first_bundle = builder->bundles.count;

	node->first_step = graph->steps.count;
	node->total = bundle.cost;
	for (;;) {
		vector_push(&graph->steps, bundle.step);
		node->step_count++;
		move_on(builder, bundle);
		builder->spots.count = first_spot;
		builder->bundles.count = first_bundle;
		bundle_moved(builder);
		if (builder->bundles.count != first_bundle + 1 ||
		    vector_last(&builder->bundles).cost.samples != node->total.samples)
			break;
		bundle = vector_last(&builder->bundles);
	}
	if (++builder->level < LEVEL_LIMIT)
		grow_children(builder, id, first_bundle);
	builder->level--;
	builder->spots.count = first_spot;
	builder->bundles.count = first_bundle;
}

/* Lists the unmarked nodes from `id` up, callers first, and marks each with one sample too many. */
static void mark_path(struct graph_builder *builder, u16 part, u32 id)
{
	const struct call_node *nodes = tree_of(builder, part)->nodes.items;
	struct cost *own_costs = builder->own_costs[part];
	size_t first = builder->marked.count;

	for (; id && !own_costs[id].samples; id = nodes[id].parent) {
		own_costs[id].samples = 1;
		vector_push(&builder->marked,
			    (struct mark){ &own_costs[id], &own_costs[nodes[id].parent] });
	}
	for (size_t end = builder->marked.count; first + 1 < end; first++) {
		const struct mark inner = builder->marked.items[first];

		builder->marked.items[first] = builder->marked.items[--end];
		builder->marked.items[end] = inner;
	}
}

/* Stacks share most of their nodes, so each node is visited once and its sum passed on. */
static void mark_own_stacks(struct graph_builder *builder, u16 part, const struct call_row *row)
{
	const struct call_leaf *leaves = tree_of(builder, part)->leaves.items;
	const size_t first = builder->marked.count;

	for (u32 id = row->first_leaf; id != NO_ID; id = leaves[id].next_in_row) {
		mark_path(builder, part, leaves[id].node);
		cost_add(&builder->own_costs[part][leaves[id].node], leaves[id].cost);
	}
	for (size_t i = builder->marked.count; i-- > first;) {
		const struct mark mark = builder->marked.items[i];

		mark.cost->samples--;
		cost_add(mark.parent_cost, *mark.cost);
	}
}

static void start_at_callers(struct graph_builder *builder, u16 part, const struct call_row *row)
{
	const struct call_node *nodes = tree_of(builder, part)->nodes.items;

	if (row->first_leaf != NO_ID)
		add_callees(builder, (struct spot){ .part = part, .own = true });
	for (u32 id = row->first_node; id; id = nodes[id].next_in_row)
		if (!nodes[id].outer)
			add_spot(builder, (struct spot){ cost_below(builder, part, id, false), id,
							 part, false });
}

static void start_at_callees(struct graph_builder *builder, u16 part, const struct call_row *row)
{
	const struct call_tree *tree = tree_of(builder, part);

	for (u32 id = row->first_leaf; id != NO_ID; id = tree->leaves.items[id].next_in_row)
		add_spot(builder, (struct spot){ tree->leaves.items[id].cost,
						 tree->leaves.items[id].node, part, true });
	for (u32 id = row->first_node; id; id = tree->nodes.items[id].next_in_row) {
		const struct cost cost = cost_below(builder, part, id, false);

		add_spot(builder, (struct spot){ cost, id, part, false });
		/* These samples start here, so take them off the outer frame again. */
		add_spot(builder, (struct spot){ cost_less((struct cost){ 0 }, cost),
						 tree->nodes.items[id].outer, part, false });
	}
}

const struct call_graph *graph_build(struct graph_builder *builder, const struct row *row,
				     const struct graph_request *request)
{
	const struct profile *profile = builder->profile;
	const u64 period =
		row->sums[profile->options.columns->children ? SUM_CHILDREN : SUM_PERIOD];
	const bool marks = request->callers_first || profile->options.columns->children;
	struct call_graph *graph = &builder->graph;

	builder->request = *request;
	graph->nodes.count = graph->steps.count = builder->spots.count = builder->bundles.count = 0;
	vector_push(&graph->nodes, (struct graph_node){ .total.period = period });
	if (period < request->least_period)
		return graph;

	for (size_t part = 0; part < profile->parts.count; part++) {
		const struct call_row *own = profile_call_row(profile, part, row);

		if (own && marks)
			mark_own_stacks(builder, part, own);
		if (own)
			(request->callers_first ? start_at_callers : start_at_callees)(builder,
										       part, own);
	}
	bundle_moved(builder);
	grow_children(builder, 0, 0);
	if (profile->options.histories)
		graph_add_history_notes(graph, profile, row, request->callers_first);
	vector_for_each(mark, &builder->marked)
		*mark->cost = (struct cost){ 0 };
	builder->marked.count = 0;
	return graph;
}

static size_t own_costs_size(const struct graph_builder *builder, size_t part)
{
	return tree_of(builder, part)->nodes.count * sizeof(struct cost);
}

struct graph_builder *graph_builder_create(const struct profile *profile)
{
	struct graph_builder *builder = xcalloc(1, sizeof(*builder));

	builder->profile = profile;
	builder->own_costs = xcalloc(profile->parts.count, sizeof(struct cost *));
	for (size_t part = 0; part < profile->parts.count; part++)
		builder->own_costs[part] = bulk_zeroed(own_costs_size(builder, part));
	return builder;
}

void graph_builder_destroy(struct graph_builder *builder)
{
	if (!builder)
		return;
	for (size_t part = 0; part < builder->profile->parts.count; part++)
		bulk_free(builder->own_costs[part], own_costs_size(builder, part));
	free(builder->own_costs);
	vector_deinit(&builder->graph.nodes);
	vector_deinit(&builder->graph.steps);
	vector_deinit(&builder->graph.notes);
	vector_deinit(&builder->marked);
	vector_deinit(&builder->spots);
	vector_deinit(&builder->moved);
	vector_deinit(&builder->bundles);
	vector_deinit(&builder->order);
	free(builder);
}
