#include "profile/calls/call_neighbours.h"

#include "base/int_map.h"

/* What is known of a node of the call tree. */
struct visit {
	struct cost cost; /* of the admitted samples at and below it */
	u32 entry;	  /* the nearest node above it that is in the function, or 0 */
	u32 exit;	  /* the nearest such node's callee on the way here, which may be itself */
};

struct census {
	const struct profile *profile;
	sample_test *admits;
	const void *context;
	struct call_neighbours *result;

	u32 *functions; /* by step: the first step that is in the same function */
	u32 wanted;
	struct int_map caller_slots, callee_slots;

	const struct call_node *nodes;
	struct visit *visits;
};

/* As in call graphs, an inlined function is the same wherever it was inlined. */
static u32 first_step_in(struct pool *seen, u32_vector *firsts, const struct namer *namer,
			 const struct place *place, u32 step)
{
	const char *name = place->inlined ? place_function(namer, place) : NULL;
	const struct identity identity = place_identity(namer, place);
	const u64 words[] = { identity.id, identity.number };
	const u32 id =
		name ? pool_add(seen, name, strlen(name)) : pool_add(seen, words, sizeof(words));

	if (id == firsts->count)
		vector_push(firsts, step);
	return firsts->items[id];
}

/* Steps may be call sites or lines, of which a function has several. */
static void group_steps(struct census *census, const struct place *function)
{
	const struct stack_names *names = &census->profile->stack_names;
	CLEANUP(pool_deinit) struct pool seen = { 0 };
	u32_vector firsts = { 0 };

	census->functions = xcalloc(names->steps.count, sizeof(u32));
	for (u32 step = 0; step < names->steps.count; step++)
		census->functions[step] = first_step_in(&seen, &firsts, names->namer,
							&names->steps.items[step], step);
	census->wanted = first_step_in(&seen, &firsts, names->namer, function, NO_ID);
	vector_deinit(&firsts);
}

static u32 function_at(const struct census *census, u32 node)
{
	return census->functions[census->nodes[node].step];
}

static bool is_wanted(const struct census *census, u32 node)
{
	return node && function_at(census, node) == census->wanted;
}

static void credit(neighbour_vector *list, struct int_map *slots, u32 step, struct cost cost)
{
	const u64 slot = *int_map_at(slots, step, list->count);

	if (slot == list->count)
		vector_push(list, (struct neighbour){ .step = step });
	cost_add(&list->items[slot].cost, cost);
}

/* In recursion, only the outermost of equal calls counts, so that each sample does once. */
static void count_caller(struct census *census, u32 node)
{
	const u32 caller = function_at(census, census->nodes[node].parent);

	for (u32 outer = node; (outer = census->visits[outer].entry);)
		if (census->nodes[outer].parent &&
		    function_at(census, census->nodes[outer].parent) == caller)
			return;
	credit(&census->result->callers, &census->caller_slots, caller, census->visits[node].cost);
}

static void count_callee(struct census *census, u32 node)
{
	const u32 callee = function_at(census, node);

	for (u32 outer = node; (outer = census->visits[census->nodes[outer].parent].exit);)
		if (function_at(census, outer) == callee)
			return;
	credit(&census->result->callees, &census->callee_slots, callee, census->visits[node].cost);
}

static void visit(struct census *census, u32 node)
{
	const u32 parent = census->nodes[node].parent;
	const bool is_callee = is_wanted(census, parent);
	struct visit *own = &census->visits[node];

	own->entry = is_callee ? parent : census->visits[parent].entry;
	own->exit = is_callee ? node : census->visits[parent].exit;
	if (is_callee)
		count_callee(census, node);
	if (is_wanted(census, node) && parent)
		count_caller(census, node);
	if (is_wanted(census, node) && !own->entry)
		cost_add(&census->result->total, own->cost);
}

/* Callers come before their callees in the tree's nodes. */
static void count_part(struct census *census, const struct call_tree *tree,
		       const struct observations *part)
{
	const size_t size = tree->nodes.count * sizeof(struct visit);

	census->nodes = tree->nodes.items;
	census->visits = bulk_table(size);
	vector_for_each(leaf, &tree->leaves) {
		const struct point point = { .part = part,
					     .observation =
						     tally_entry(&part->tally, leaf->observation) };

		if (!census->admits(census->context, &point))
			continue;
		cost_add(&census->visits[leaf->node].cost, leaf->cost);
		if (is_wanted(census, leaf->node))
			cost_add(&census->result->self, leaf->cost);
	}
	for (u32 node = tree->nodes.count - 1; node; node--)
		cost_add(&census->visits[census->nodes[node].parent].cost,
			 census->visits[node].cost);
	for (u32 node = 1; node < tree->nodes.count; node++)
		if (census->visits[node].cost.samples)
			visit(census, node);
	bulk_free(census->visits, size);
}

static int dearer_first(const void *left, const void *right, void *context)
{
	const struct census *census = context;
	const struct neighbour *a = left, *b = right;

	return COMPARE(b->cost.period, a->cost.period)
		       ?: compare_steps(&census->profile->stack_names, a->step, b->step);
}

static void sort_neighbours(struct census *census, neighbour_vector *list)
{
	if (list->count)
		qsort_r(list->items, list->count, sizeof(*list->items), dearer_first, census);
}

void call_neighbours_init(struct call_neighbours *neighbours, const struct profile *profile,
			  const struct place *function, sample_test *admits, const void *context)
{
	struct census census = {
		.profile = profile, .admits = admits, .context = context, .result = neighbours
	};

	*neighbours = (struct call_neighbours){ 0 };
	group_steps(&census, function);
	for (size_t part = 0; part < profile->parts.count; part++)
		count_part(&census, &profile->parts.items[part].tree,
			   profile->namer->scan->parts.items[part]);
	sort_neighbours(&census, &neighbours->callers);
	sort_neighbours(&census, &neighbours->callees);
	free(census.functions);
	int_map_deinit(&census.caller_slots);
	int_map_deinit(&census.callee_slots);
}

void call_neighbours_deinit(struct call_neighbours *neighbours)
{
	vector_deinit(&neighbours->callers);
	vector_deinit(&neighbours->callees);
}
