/* Annotates a function with the samples that the table shows, and lays it out as lines. */
#include "output/browser/code.h"

typedef VECTOR(struct code_hit) hit_vector;

/* NO_ID if the table does not show the event. */
static u32 member_of(const struct table *table, u32 event)
{
	for (u32 member = 0; member < table->events.count; member++)
		if (table->events.items[member] == event)
			return member;
	return NO_ID;
}

/* Copies of a library share a row, so they share an annotation. */
static bool in_function(const struct namer *namer, const struct place *function,
			struct place *place)
{
	if (place->address < function->symbol->start || place->address >= function->symbol->end ||
	    namer->dsos[place->dso].name_id != namer->dsos[function->dso].name_id)
		return false;
	place->symbol = namer_symbol(namer, place->dso, place->address);
	return places_share_code(namer, function, place);
}

static void gather_hits(const struct sheet *sheet, const struct place *function, hit_vector *hits)
{
	const struct profile *profile = &sheet->profile;
	const struct namer *namer = profile->namer;
	CLEANUP(filter_cache_deinit) struct filter_cache cache = { 0 };

	vector_for_each(part, &namer->scan->parts) {
		for (u32 id = 0; id < (*part)->tally.count; id++) {
			const u64 *observation = tally_entry(&(*part)->tally, id);
			struct place place = {
				.dso = facet_get(&namer->scan->layout, observation, FACET_DSO),
				.address =
					facet_get(&namer->scan->layout, observation, FACET_ADDRESS),
			};

			if (!in_function(namer, function, &place))
				continue;

			const struct point point = { *part, observation, place };
			const struct cell cell = row_cell(&profile->maker, NULL, &point);
			const struct cost cost =
				observation_cost(&namer->scan->layout, observation);
			const u32 member =
				member_of(sheet->tab->grid.table, point_event(namer, &point));

			if (member != NO_ID && zooms_admit_task(&sheet->zooms, profile, &point) &&
			    !row_filter_rejects(profile->options.filter, &cell, &cache))
				vector_push(hits, (struct code_hit){ place.address, member, cost });
		}
	}
}

static void name_events(struct code_listing *listing)
{
	const struct profile *profile = &listing->sheet->profile;

	vector_for_each(event, &listing->sheet->tab->grid.table->events) {
		const struct cost total = profile_total(profile, *event);

		vector_push(&listing->events,
			    (struct annotation_event){
				    profile->namer->scan->events.items[*event]->name, total });
	}
	listing->style.events = listing->events.items;
}

/* By the first event, and then by the next. */
static int hotter_first(const void *left, const void *right, void *context)
{
	const struct annotation *annotation = context;
	const u32 a = *(const u32 *)left, b = *(const u32 *)right;
	int order = 0;

	for (u32 event = 0; !order && event < annotation->event_count; event++)
		order = COMPARE(annotation->instructions.items[b].costs[event].period,
				annotation->instructions.items[a].costs[event].period);
	return order ?: COMPARE(a, b);
}

static void rank_instructions(struct code_listing *listing)
{
	struct annotation *annotation = &listing->annotation;

	for (u32 index = 0; index < annotation->instructions.count; index++) {
		u64 samples = 0;

		for (u32 event = 0; event < annotation->event_count; event++)
			samples += annotation->instructions.items[index].costs[event].samples;
		if (samples)
			vector_push(&listing->hot, index);
	}
	if (listing->hot.count)
		qsort_r(listing->hot.items, listing->hot.count, sizeof(u32), hotter_first,
			annotation);
}

struct error *code_listing_init(struct code_listing *listing, const struct sheet *sheet,
				const struct place *place)
{
	const struct place function = { .dso = place->dso, .symbol = place->symbol };
	hit_vector hits = { 0 };

	*listing = (struct code_listing){
		.sheet = sheet,
		.style = sheet->options->annotation_style,
		.draws_jumps = true,
		.shows_source = true,
	};
	name_events(listing);
	gather_hits(sheet, &function, &hits);

	const struct sampled_function sampled = {
		.dso = sheet->profile.namer->scan->dsos.all.items[place->dso],
		.symbol = place->symbol,
		.hits = hits.items,
		.hit_count = hits.count,
		.event_count = listing->events.count,
	};
	struct error *error = annotate(sheet->annotator, &sampled, &listing->annotation);

	vector_deinit(&hits);
	TRY(error_within(error, "cannot annotate"));
	rank_instructions(listing);
	listing->line_of = xcalloc(listing->annotation.instructions.count, sizeof(u32));
	code_listing_lay_out(listing);
	return NULL;
}

void code_listing_deinit(struct code_listing *listing)
{
	annotation_deinit(&listing->annotation);
	vector_deinit(&listing->events);
	vector_deinit(&listing->hot);
	vector_deinit(&listing->lines);
	text_deinit(&listing->texts);
	free(listing->line_of);
}

/* Makes a line of each that was added to `texts` since `start`. */
static void take_texts(struct code_listing *listing, size_t start)
{
	while (start < listing->texts.count) {
		char *end =
			memchr(listing->texts.items + start, '\n', listing->texts.count - start);

		vector_push(&listing->lines, (struct code_line){ NO_ID, start });
		*end = '\0';
		start = end + 1 - listing->texts.items;
	}
}

void code_listing_lay_out(struct code_listing *listing)
{
	const struct annotation *annotation = &listing->annotation;

	listing->lines.count = listing->texts.count = 0;
	annotation_add_remarks(&listing->texts, annotation, &listing->style);
	take_texts(listing, 0);
	listing->remark_count = listing->lines.count;
	for (u32 index = 0; index < annotation->instructions.count; index++) {
		const size_t start = listing->texts.count;

		if (listing->shows_source)
			annotation_add_source(&listing->texts, annotation, &listing->style,
					      &annotation->instructions.items[index]);
		take_texts(listing, start);
		listing->line_of[index] = listing->lines.count;
		vector_push(&listing->lines, (struct code_line){ .instruction = index });
	}
	listing->scroller.count = listing->lines.count;
}

u32 code_listing_current(const struct code_listing *listing)
{
	const struct code_line *line = &listing->lines.items[listing->scroller.cursor.item];

	while (line->instruction == NO_ID)
		line++;
	return line->instruction;
}

u32 code_listing_jump(const struct code_listing *listing)
{
	const u32 index = listing->lines.items[listing->scroller.cursor.item].instruction;

	return index == NO_ID ? NO_ID : listing->annotation.instructions.items[index].target_index;
}
