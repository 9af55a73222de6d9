/* Follows each stack of a row down the row's finished graph, and leaves its sums at the steps. */
#include "profile/calls/call_graph.h"

/* One named frame of a stack. */
struct passage {
	u32 step;
	u32 depth; /* of its frame, from the innermost; NO_ID for the function that one was inlined
		      in */
};

typedef VECTOR(struct passage) passage_vector;

struct follower {
	const struct profile *profile;
	struct call_graph *graph;
	bool callers_first;
	passage_vector passages; /* of one stack, innermost first */
};

static void list_passages(struct follower *follower, struct point *point)
{
	const struct stack_names *names = &follower->profile->stack_names;
	const struct named_stacks *named = &names->parts[point->part->index];
	const struct stack_node *nodes = point->part->stacks.nodes.items;
	const u32 first_shown = stack_names_apply(names, point);
	u32 node = point_facet(names->namer, point, FACET_STACK), depth = 0;

	follower->passages.count = 0;
	for (; node != first_shown; node = nodes[node].parent)
		depth++;
	for (; node != EMPTY_STACK; node = nodes[node].parent, depth++) {
		const u32 *range = &named->first_frames[nodes[node].frame];

		for (u32 i = range[1]; i-- > range[0];)
			vector_push(&follower->passages,
				    (struct passage){ named->frames.items[i].step,
						      i + 1 == range[1] ? depth : NO_ID });
	}
}

/* NULL if the graph leaves that branch out. */
static const struct graph_node *child_with(const struct call_graph *graph,
					   const struct graph_node *parent, u32 step)
{
	for (u32 i = 0; i < parent->child_count; i++) {
		const struct graph_node *child = &graph->nodes.items[parent->first_child + i];

		if (graph->steps.items[child->first_step] == step)
			return child;
	}
	return NULL;
}

static void follow(struct follower *follower, const struct observations *part,
		   const struct call_leaf *leaf)
{
	const struct namer *namer = follower->profile->namer;
	struct point point =
		observation_point(namer, &(struct key_needs){ 0 }, part, leaf->observation);
	const u64 length = point_facet(namer, &point, FACET_HISTORY_LENGTH);
	const passage_vector *passages = &follower->passages;
	const struct graph_node *node = follower->graph->nodes.items;

	list_passages(follower, &point);
	for (size_t i = 0, index = 0; i < passages->count; i++, index++) {
		const struct passage *passage =
			&passages->items[follower->callers_first ? passages->count - 1 - i : i];

		if (index == node->step_count) {
			node = child_with(follower->graph, node, passage->step);
			index = 0;
		}
		if (!node)
			return;
		if (passage->depth / 2 >= length)
			continue;

		struct step_note *note = &follower->graph->notes.items[node->first_step + index];
		struct branch_end *end = passage->depth % 2 ? &note->as_source : &note->as_target;
		end->samples += leaf->cost.samples;
		branch_sums_add(&end->sums, history_sums_of(&part->history_sums, leaf->observation,
							    passage->depth / 2));
	}
}

void graph_add_history_notes(struct call_graph *graph, const struct profile *profile,
			     const struct row *row, bool callers_first)
{
	struct follower follower = { .profile = profile,
				     .graph = graph,
				     .callers_first = callers_first };

	graph->notes.count = 0;
	while (graph->notes.count < graph->steps.count)
		vector_push(&graph->notes, (struct step_note){ 0 });
	for (size_t part = 0; graph->steps.count && part < profile->parts.count; part++) {
		const struct call_leaf *leaves = profile->parts.items[part].tree.leaves.items;
		const struct call_row *own = profile_call_row(profile, part, row);

		for (u32 id = own ? own->first_leaf : NO_ID; id != NO_ID;
		     id = leaves[id].next_in_row)
			follow(&follower, profile->namer->scan->parts.items[part], &leaves[id]);
	}
	vector_deinit(&follower.passages);
}
