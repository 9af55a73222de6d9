/*
 * A node of a graph stands for a set of spots in the call trees, all with the same steps behind
 * them. Moving every spot one frame on and sorting them by step gives the node's children.
 */
#include "profile/calls/call_graph.h"

#include "base/sort.h"
#include "profile/calls/spots.h"

#include <math.h>

/* All that walks a graph recurses. Only inlined frames can make a stack deeper than this. */
#define LEVEL_LIMIT 8192

/* A range of `spots` with one step. */
struct bundle {
	size_t start, end;
	u32 step;
	struct cost cost;
};

struct graph_builder {
	const struct profile *profile;
	struct graph_request request;
	struct call_graph graph;
	u32 level;
	struct spot_mover mover;
	spot_vector spots;
	VECTOR(struct bundle) bundles;
	VECTOR(struct sort_item) order;
};

/* Appends the moved spots to `spots` by step, with a bundle for each step. */
static void bundle_moved(struct graph_builder *builder)
{
	const spot_vector *moved = &builder->mover.moved;

	builder->order.count = 0;
	for (u32 i = 0; i < moved->count; i++)
		if (moved->items[i].cost.samples)
			vector_push(
				&builder->order,
				(struct sort_item){
					spot_node(builder->profile, moved->items[i])->step, i });
	radix_sort(builder->order.items, builder->order.count);

	const struct sort_item *order = builder->order.items;
	for (size_t i = 0; i < builder->order.count;) {
		struct bundle bundle = { .start = builder->spots.count, .step = order[i].key };

		for (; i < builder->order.count && order[i].key == bundle.step; i++) {
			vector_push(&builder->spots, moved->items[order[i].id]);
			cost_add(&bundle.cost, vector_last(&builder->spots).cost);
		}
		bundle.end = builder->spots.count;
		vector_push(&builder->bundles, bundle);
	}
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
		spots_move(&builder->mover, builder->spots.items + bundle.start,
			   bundle.end - bundle.start);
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

const struct call_graph *graph_build(struct graph_builder *builder, const struct row *row,
				     const struct graph_request *request)
{
	const struct profile *profile = builder->profile;
	const u64 period =
		row->sums[profile->options.columns->children ? SUM_CHILDREN : SUM_PERIOD];
	struct call_graph *graph = &builder->graph;

	builder->request = *request;
	graph->nodes.count = graph->steps.count = builder->spots.count = builder->bundles.count = 0;
	vector_push(&graph->nodes, (struct graph_node){ .total.period = period });
	if (period < request->least_period)
		return graph;

	spots_start(&builder->mover, row, request->callers_first);
	bundle_moved(builder);
	grow_children(builder, 0, 0);
	if (profile->options.histories)
		graph_add_history_notes(graph, profile, row, request->callers_first);
	return graph;
}

struct graph_builder *graph_builder_create(const struct profile *profile)
{
	struct graph_builder *builder = xcalloc(1, sizeof(*builder));

	builder->profile = profile;
	spot_mover_init(&builder->mover, profile);
	return builder;
}

void graph_builder_destroy(struct graph_builder *builder)
{
	if (!builder)
		return;
	vector_deinit(&builder->graph.nodes);
	vector_deinit(&builder->graph.steps);
	vector_deinit(&builder->graph.notes);
	spot_mover_deinit(&builder->mover);
	vector_deinit(&builder->spots);
	vector_deinit(&builder->bundles);
	vector_deinit(&builder->order);
	free(builder);
}
