#include "profile/annotate/function_costs.h"

#include "base/sort.h"
#include "symbols/names/demangle.h"

#define ADDRESS_MARK "@0x"

struct collector {
	struct function_costs *costs;
	const struct profile *profile;
	struct filter_cache filter_cache;
	struct hash_index function_index;
	VECTOR(struct code_hit) hits;
	VECTOR(struct sort_item) order; /* the function of each hit */
};

static bool holds(const struct namer *namer, const struct sampled_function *function,
		  const struct place *place)
{
	const struct place own = { .dso = function->dso->id, .symbol = function->symbol };

	return places_share_code(namer, &own, place);
}

/* Copies of a file share a row, so they share a function. The one mapped first stands for it. */
static u32 function_at(struct collector *collector, const struct place *place)
{
	struct function_costs *costs = collector->costs;
	const struct identity identity = place_identity(costs->namer, place);
	const u64 hash = hash_mix(identity.id, identity.number);
	u32 index =
		hash_index_find(&collector->function_index, hash, at,
				holds(costs->namer, &costs->functions.items[at].sampled, place));

	if (index == NO_ID) {
		index = costs->functions.count;
		hash_index_add(&collector->function_index, hash, index);
		vector_push(&costs->functions, (struct function_cost){ 0 });
	}

	struct sampled_function *function = &costs->functions.items[index].sampled;
	if (!function->dso || place->dso < function->dso->id) {
		function->dso = costs->namer->scan->dsos.all.items[place->dso];
		function->symbol = place->symbol;
	}
	return index;
}

static void collect(struct collector *collector, const struct observations *part, u32 id)
{
	const struct namer *namer = collector->costs->namer;
	const struct point point =
		observation_point(namer, &(struct key_needs){ .symbols = true }, part, id);
	const struct cell cell = { .namer = namer, .point = &point };
	const struct code_hit hit = {
		.address = point.place.address,
		.event = point_event(namer, &point),
		.cost = observation_cost(&namer->scan->layout, point.observation),
	};

	if (!point.place.symbol ||
	    (collector->profile->options.hide_unresolved && point.place.symbol->made_up) ||
	    row_filter_rejects(collector->profile->options.filter, &cell, &collector->filter_cache))
		return;
	vector_push(&collector->order, (struct sort_item){ function_at(collector, &point.place),
							   collector->hits.count });
	vector_push(&collector->hits, hit);
}

/* Puts the hits of each function together, and numbers their events without the empty ones. */
static void deal_out_hits(struct collector *collector)
{
	struct function_costs *costs = collector->costs;
	const size_t event_count = costs->namer->scan->events.count;
	AUTO_FREE u32 *column = xcalloc(event_count, sizeof(*column));

	for (u32 event = 0; event < event_count; event++) {
		column[event] = costs->events.count;
		if (collector->profile->totals[event].all.cost.samples)
			vector_push(&costs->events, event);
	}
	radix_sort(collector->order.items, collector->order.count);
	vector_reserve(&costs->hits, collector->hits.count);
	vector_for_each(item, &collector->order) {
		struct sampled_function *function = &costs->functions.items[item->key].sampled;
		struct code_hit *hit = vector_extend(&costs->hits, 1);

		*hit = collector->hits.items[item->id];
		hit->event = column[hit->event];
		function->hits = function->hits ?: hit;
		function->hit_count++;
		function->event_count = costs->events.count;
	}
}

/* Adds up integers first, so that the result does not depend on the order of the hits. */
static void weigh(const struct collector *collector, struct function_cost *function)
{
	const u32_vector *events = &collector->costs->events;
	AUTO_FREE u64 *periods = xcalloc(events->count, sizeof(*periods));

	for (size_t i = 0; i < function->sampled.hit_count; i++) {
		const struct code_hit *hit = &function->sampled.hits[i];

		periods[hit->event] += hit->cost.period;
		function->samples += hit->cost.samples;
	}
	for (size_t i = 0; i < events->count; i++) {
		const u64 total = profile_total(collector->profile, events->items[i]).period;

		function->percent = MAX(function->percent, percent_of(periods[i], total));
	}
}

static int hotter_first(const void *left, const void *right)
{
	const struct function_cost *a = left, *b = right;

	return COMPARE(b->percent, a->percent)
		       ?: strcmp(a->sampled.dso->path, b->sampled.dso->path)
				  ?: COMPARE(a->sampled.symbol->start, b->sampled.symbol->start)
					     ?: COMPARE(a->sampled.dso->id, b->sampled.dso->id);
}

void function_costs_init(struct function_costs *costs, const struct profile *profile)
{
	const struct namer *namer = profile->namer;
	struct collector collector = { costs, profile };

	*costs = (struct function_costs){ .namer = namer };
	vector_for_each(part, &namer->scan->parts)
		for (u32 id = 0; id < (*part)->tally.count; id++)
			collect(&collector, *part, id);
	deal_out_hits(&collector);
	vector_for_each(function, &costs->functions)
		weigh(&collector, function);
	vector_sort(&costs->functions, hotter_first);

	filter_cache_deinit(&collector.filter_cache);
	hash_index_deinit(&collector.function_index);
	vector_deinit(&collector.hits);
	vector_deinit(&collector.order);
}

void function_costs_deinit(struct function_costs *costs)
{
	vector_deinit(&costs->events);
	vector_deinit(&costs->functions);
	vector_deinit(&costs->hits);
}

const char *function_cost_name(const struct function_costs *costs,
			       const struct function_cost *function)
{
	return symtab_name(namer_symtab(costs->namer, function->sampled.dso->id),
			   function->sampled.symbol);
}

u64 function_cost_address(const struct function_costs *costs, const struct function_cost *function)
{
	struct binary *binary = binaries_get(costs->namer->scan->binaries, function->sampled.dso);
	const u64 start = function->sampled.symbol->start;
	u64 address;

	return binary_elf_address(binary, start, &address) ? address : start;
}

static enum name_fit fit_of(const char *shown, const char *raw, const char *wanted)
{
	CLEANUP(text_deinit) struct text bare = {};

	if (string_equal(shown, wanted) || string_equal(raw, wanted))
		return FIT_EXACT;
	if (!strstr(shown, wanted))
		return FIT_NONE;
	if (!demangle(&bare, raw, DEMANGLE_BARE))
		text_append(&bare, raw, strcspn(raw, ".@"));

	const char *name = text_string(&bare);
	const size_t length = strlen(wanted);

	if (string_equal(name, wanted))
		return FIT_BARE;
	if (bare.count > length && name[bare.count - length - 1] == ':' &&
	    string_ends_with(name, wanted))
		return FIT_UNQUALIFIED;
	return FIT_PART;
}

enum name_fit function_costs_find(const struct function_costs *costs, const char *wanted,
				  u32_vector *found)
{
	const char *mark = strstr(wanted, ADDRESS_MARK);
	AUTO_FREE char *name = xstrndup(wanted, mark ? (size_t)(mark - wanted) : strlen(wanted));
	enum name_fit best = FIT_NONE;

	vector_for_each(function, &costs->functions) {
		const enum name_fit fit = fit_of(
			function_cost_name(costs, function),
			symtab_raw_name(namer_symtab(costs->namer, function->sampled.dso->id),
					function->sampled.symbol),
			name);

		if (fit == FIT_NONE || fit < best ||
		    (mark &&
		     strtoull(mark + 1, NULL, 16) != function_cost_address(costs, function)))
			continue;
		if (fit > best)
			found->count = 0;
		best = fit;
		vector_push(found, function - costs->functions.items);
	}
	return best;
}
