#include "output/browser/folds.h"

static struct fold *fold_in(u64 value)
{
	return (struct fold *)(uintptr_t)value;
}

static void forget_graph(struct fold *fold)
{
	vector_deinit(&fold->graph.nodes);
	vector_deinit(&fold->graph.steps);
	vector_deinit(&fold->lines);
	free(fold->open_nodes);
	fold->open_nodes = NULL;
}

void folds_deinit(struct folds *folds)
{
	vector_for_each(pair, &folds->by_line.pairs) {
		forget_graph(fold_in(pair->value));
		free(fold_in(pair->value));
	}
	int_map_deinit(&folds->by_line);
}

void folds_reset(struct folds *folds, enum opening opening)
{
	folds_deinit(folds);
	folds->by_line = (struct int_map){ 0 };
	folds->usual_opening = opening;
}

void folds_set_request(struct folds *folds, struct graph_request request)
{
	const bool same = request.callers_first == folds->request.callers_first &&
			  request.least_period == folds->request.least_period &&
			  request.least_share == folds->request.least_share;

	folds->request = request;
	for (size_t i = 0; !same && i < folds->by_line.pairs.count; i++)
		forget_graph(fold_in(folds->by_line.pairs.items[i].value));
}

static void list_children(const struct folds *folds, struct fold *fold, u32 parent, u32 depth)
{
	const struct graph_node *nodes = fold->graph.nodes.items;
	const u32 count = MIN(nodes[parent].child_count, folds->sibling_limit ?: UINT32_MAX);

	for (u32 id = nodes[parent].first_child; id < nodes[parent].first_child + count; id++) {
		for (u32 step = 0; step < (fold->open_nodes[id] ? nodes[id].step_count : 1); step++)
			vector_push(&fold->lines, (struct fold_line){ id, step, depth });
		if (fold->open_nodes[id])
			list_children(folds, fold, id, depth + 1);
	}
}

/* Opening one level also opens a branch that has no alternative. */
static void mark(struct fold *fold, u32 id, enum opening opening)
{
	const struct graph_node *node = &fold->graph.nodes.items[id];
	const bool passes_on = opening != FOLD_OPEN || (!id && node->child_count == 1);

	fold->open_nodes[id] = opening != FOLD_CLOSED;
	for (u32 i = 0; passes_on && i < node->child_count; i++)
		mark(fold, node->first_child + i, opening);
}

u32 fold_set_node(const struct folds *folds, struct fold *fold, u32 node, enum opening opening)
{
	u32 first = 0;

	mark(fold, node, opening);
	fold->lines.count = 0;
	list_children(folds, fold, 0, 0);
	while (node && fold->lines.items[first].node != node)
		first++;
	return first;
}

static void build(const struct folds *folds, struct fold *fold, const struct row *row)
{
	const struct call_graph *graph = graph_build(folds->builder, row, &folds->request);

	vector_for_each(node, &graph->nodes)
		vector_push(&fold->graph.nodes, *node);
	vector_for_each(step, &graph->steps)
		vector_push(&fold->graph.steps, *step);
	fold->open_nodes = xcalloc(graph->nodes.count, sizeof(bool));
	fold_set_node(folds, fold, 0, fold->opening);
}

static struct fold *fold_for(struct folds *folds, u32 line)
{
	u64 *value = int_map_at(&folds->by_line, line, 0);

	if (!*value) {
		*value = (uintptr_t)xcalloc(1, sizeof(struct fold));
		fold_in(*value)->opening = folds->usual_opening;
	}
	return fold_in(*value);
}

struct fold *folds_at(struct folds *folds, u32 line)
{
	/* As in the printed table, a group has the graphs of its first event. */
	const struct row *row = *table_line(folds->table, line);
	const u64 *known = int_map_find(&folds->by_line, line);

	if (!folds->builder || !row ||
	    (known ? fold_in(*known)->opening : folds->usual_opening) == FOLD_CLOSED)
		return NULL;

	struct fold *fold = fold_for(folds, line);
	if (!fold->open_nodes)
		build(folds, fold, row);
	return fold;
}

void folds_set(struct folds *folds, u32 line, enum opening opening)
{
	struct fold *fold = fold_for(folds, line);

	fold->opening = opening;
	if (fold->open_nodes)
		fold_set_node(folds, fold, 0, opening);
}
