#include "profile/naming/stack_names.h"

#include "base/escape.h"

/* An entry of the tallies in which the workers gather their steps. */
struct step_entry {
	u32 function_id, label;
	u64 function_number, address;
	u64 rank; /* of the step's places, the least stands for it whichever worker met it */
	const struct place *place;
};

#define STEP_SHAPE ((struct tally_shape){ offsetof(struct step_entry, rank) / sizeof(u64), 1, 0 })

struct naming_job {
	struct stack_names *names;
	struct tally *steps; /* by part */
};

void name_frame(const struct namer *namer, const struct stack_naming *naming,
		const struct stack_frame *frame, named_frame_vector *functions)
{
	const struct source_chain chain = namer_source(namer, frame->dso, frame->address);
	const bool expands = naming->inline_frames && chain.count;
	struct place place = {
		.address = frame->address + frame->moved_back,
		.symbol = namer_symbol(namer, frame->dso, frame->address),
		.source = expands	? &chain.frames[chain.count - 1]
			  : chain.count ? chain.frames
					: NULL,
		.dso = frame->dso,
		.mode = frame->mode,
		.is_caller = true,
	};

	if (naming->hide_unresolved && !symbol_is_named(place.symbol))
		return;
	vector_push(functions, (struct named_frame){ .place = place });

	place.inlined = true;
	for (u32 depth = expands && place.symbol ? chain.count - 1 : 0; depth--;) {
		place.source = &chain.frames[depth];
		if (place.source->function)
			vector_push(functions, (struct named_frame){ .place = place });
	}
}

static void add_label(struct text *text, const struct stack_names *names, const struct place *place)
{
	const char *function = place_function(names->namer, place);

	if (!function) {
		text_printf(text, "%#" PRIx64, place->address);
		return;
	}
	text_add(text, function);
	if (names->naming.step_key != STEP_FUNCTION) {
		text_add_char(text, ' ');
		if (place->source && place->source->file)
			text_add_source_position(text, names->namer, place);
		else if (names->naming.step_key == STEP_SRCLINE)
			text_add(text, "??:0");
		else
			text_printf(text, "+%" PRIu64, place->address - place->symbol->start);
	}
	if (place->inlined)
		text_add(text, " (inlined)");
}

static u32 label_id(const struct stack_names *names, const struct place *place)
{
	CLEANUP(text_deinit) struct text label = { 0 };

	add_label(&label, names, place);
	return namer_intern(names->namer, label.items, label.count);
}

static struct step_entry step_entry_for(const struct stack_names *names, const struct place *place)
{
	const enum step_key key = names->naming.step_key;
	/* An inlined function is the same step wherever it was inlined. */
	const struct identity function =
		place->inlined ? (struct identity){ 0 } : place_identity(names->namer, place);

	return (struct step_entry){
		.function_id = function.id,
		/* One address has two lines: its own, and that of the call which returns to it. */
		.label = place->inlined || key != STEP_FUNCTION ? label_id(names, place) : NO_ID,
		.function_number = function.number,
		.address = key == STEP_ADDRESS ? place->address : 0,
		.rank = ~place->address << 16 | (u16)place->dso,
		.place = place,
	};
}

static int compare_places(const struct namer *namer, const struct place *a, const struct place *b)
{
	const struct named_dso *dso_a = &namer->dsos[a->dso], *dso_b = &namer->dsos[b->dso];

	return (dso_a->name_id == dso_b->name_id ? 0 : strcmp(dso_a->name, dso_b->name))
		       ?: COMPARE(b->address, a->address);
}

/* Gives each frame its step's id in the part's own tally. */
static void gather_steps(const struct stack_names *names, const named_frame_vector *frames,
			 struct tally *steps)
{
	struct step_entry batch[TALLY_BATCH];
	AUTO_FREE u64 *entries = xmalloc(sizeof(batch));
	u32 ids[TALLY_BATCH];

	tally_init(steps, STEP_SHAPE);
	for (size_t done = 0; done < frames->count; done += TALLY_BATCH) {
		const size_t count = MIN(frames->count - done, TALLY_BATCH);

		for (size_t i = 0; i < count; i++)
			batch[i] = step_entry_for(names, &frames->items[done + i].place);
		tally_add(steps, memcpy(entries, batch, count * sizeof(*batch)), count, ids);
		for (size_t i = 0; i < count; i++)
			frames->items[done + i].step = ids[i];
	}
}

/* Replaces those ids by ones that all parts share. */
static void share_steps(struct stack_names *names, struct tally *steps, unsigned workers)
{
	const size_t parts = names->namer->scan->parts.count;
	AUTO_FREE struct tally **tallies = xcalloc(parts, sizeof(*tallies));
	AUTO_FREE u32 **shared_ids = xcalloc(parts, sizeof(*shared_ids));

	for (size_t part = 0; part < parts; part++)
		tallies[part] = &steps[part];
	tallies_merge(tallies, parts, workers);
	for (u32 part = 0; part < parts; part++) {
		shared_ids[part] = xcalloc(steps[part].count, sizeof(u32));
		for (u32 id = 0; id < steps[part].count; id++) {
			const struct tally_ref first = steps[part].firsts[id];
			struct step_entry entry;

			if (!tally_entry_is_first(&steps[part], part, id)) {
				shared_ids[part][id] = shared_ids[first.tally][first.id];
				continue;
			}
			memcpy(&entry, tally_entry(&steps[part], id), sizeof(entry));
			shared_ids[part][id] = names->steps.count;
			vector_push(&names->steps, *entry.place);
		}
		vector_for_each(frame, &names->parts[part].frames)
			frame->step = shared_ids[part][frame->step];
	}
	for (size_t part = 0; part < parts; part++) {
		free(shared_ids[part]);
		tally_deinit(&steps[part]);
	}
}

/* By the table's frame id. */
static bool *frames_matching(const struct stack_names *names, const struct named_stacks *named,
			     size_t frame_count, const regex_t *pattern)
{
	bool *matches = xcalloc(frame_count, sizeof(bool));

	for (size_t id = 0; id < frame_count; id++) {
		if (named->first_frames[id] == named->first_frames[id + 1])
			continue;

		const struct place *place = &named->frames.items[named->first_frames[id]].place;
		matches[id] = place->symbol && regexec(pattern, place_function(names->namer, place),
						       0, NULL, 0) == 0;
	}
	return matches;
}

static void find_parents(const struct stack_names *names, const struct stack_table *table,
			 struct named_stacks *named)
{
	AUTO_FREE bool *matches =
		frames_matching(names, named, table->frames.count, names->naming.parent);

	named->parents = xcalloc(table->nodes.count, sizeof(u32));
	named->parents[EMPTY_STACK] = NO_ID;
	for (size_t id = 1; id < table->nodes.count; id++) {
		const struct stack_node node = table->nodes.items[id];
		const u32 outer = named->parents[node.parent];
		const bool wins =
			matches[node.frame] && (outer == NO_ID || !names->naming.callers_first);

		named->parents[id] = wins ? named->first_frames[node.frame] : outer;
	}
}

static void find_cuts(const struct stack_names *names, const struct stack_table *table,
		      struct named_stacks *named)
{
	AUTO_FREE bool *matches =
		frames_matching(names, named, table->frames.count, names->naming.ignore_callees);

	named->cuts = xcalloc(table->nodes.count, sizeof(u32));
	for (u32 id = 1; id < table->nodes.count; id++) {
		const struct stack_node node = table->nodes.items[id];

		named->cuts[id] = named->cuts[node.parent]
					  ?: matches[node.frame] ? id
								 : EMPTY_STACK;
	}
}

static void name_part(void *context, size_t index, unsigned worker UNUSED)
{
	struct naming_job *job = context;
	const struct stack_names *names = job->names;
	const struct stack_table *table = &names->namer->scan->parts.items[index]->stacks;
	struct named_stacks *named = &names->parts[index];

	named->first_frames = xcalloc(table->frames.count + 1, sizeof(u32));
	for (size_t id = 0; id < table->frames.count; id++) {
		name_frame(names->namer, &names->naming, &table->frames.items[id], &named->frames);
		named->first_frames[id + 1] = named->frames.count;
	}
	if (names->naming.steps)
		gather_steps(names, &named->frames, &job->steps[index]);
	if (names->naming.parent)
		find_parents(names, table, named);
	if (names->naming.ignore_callees)
		find_cuts(names, table, named);
}

void look_up_frames(struct namer *namer, const struct stack_naming *naming, unsigned workers)
{
	const bool lines = naming->lines || naming->step_key != STEP_FUNCTION;

	namer_load_symbols(namer, workers);
	if (!lines && !naming->inline_frames)
		return;
	vector_for_each(part, &namer->scan->parts)
		vector_for_each(frame, &(*part)->stacks.frames)
			namer_ask_source(namer, frame->dso, frame->address);
	namer_answer_sources(
		namer, (lines ? SOURCE_LINES : 0) | (naming->inline_frames ? SOURCE_INLINES : 0),
		workers);
}

void stack_names_init(struct stack_names *names, struct namer *namer,
		      const struct stack_naming *naming, unsigned workers)
{
	const struct scan *scan = namer->scan;
	AUTO_FREE struct tally *steps = xcalloc(scan->parts.count, sizeof(*steps));

	*names = (struct stack_names){
		.namer = namer,
		.naming = *naming,
		.parts = xcalloc(scan->parts.count, sizeof(*names->parts)),
	};
	look_up_frames(namer, naming, workers);
	parallel_for(workers, scan->parts.count, name_part, &(struct naming_job){ names, steps });
	if (naming->steps)
		share_steps(names, steps, workers);
}

void stack_names_deinit(struct stack_names *names)
{
	for (size_t i = 0; names->parts && i < names->namer->scan->parts.count; i++) {
		vector_deinit(&names->parts[i].frames);
		free(names->parts[i].first_frames);
		free(names->parts[i].parents);
		free(names->parts[i].cuts);
	}
	free(names->parts);
	vector_deinit(&names->steps);
}

u32 stack_names_apply(const struct stack_names *names, struct point *point)
{
	const struct named_stacks *named = &names->parts[point->part->index];
	const u32 node = point_facet(names->namer, point, FACET_STACK);
	const u32 cut = named->cuts ? named->cuts[node] : EMPTY_STACK;

	if (!cut)
		return node;
	point->place =
		named->frames.items[named->first_frames[point->part->stacks.nodes.items[cut].frame]]
			.place;
	return cut;
}

const struct place *stack_names_parent(const struct stack_names *names, const struct point *point)
{
	const struct named_stacks *named = &names->parts[point->part->index];
	const u32 frame = named->parents[point_facet(names->namer, point, FACET_STACK)];

	return frame == NO_ID ? NULL : &named->frames.items[frame].place;
}

void text_add_step(struct text *text, const struct stack_names *names, u32 step)
{
	const size_t start = text->count;

	add_label(text, names, &names->steps.items[step]);
	if (escaped_length(text_string(text) + start) == text->count - start)
		return;

	AUTO_FREE char *label = xstrdup(text->items + start);
	text->count = start;
	text_add_escaped(text, label);
}

static int compare_sources(const struct place *a, const struct place *b)
{
	if (!a->source || !b->source)
		return COMPARE(!a->source, !b->source);
	return COMPARE(a->source->line, b->source->line)
		       ?: strcmp(a->source->file ?: "", b->source->file ?: "");
}

int compare_steps(const struct stack_names *names, u32 a, u32 b)
{
	const struct place *first = &names->steps.items[a], *second = &names->steps.items[b];
	const char *first_name = place_function(names->namer, first) ?: "";
	const char *second_name = place_function(names->namer, second) ?: "";
	const int by_name = strcmp(second_name, first_name);
	const int by_place = compare_places(names->namer, first, second);

	/* perf compares by name if either is inlined, which for a mixed set is no order at all. */
	if (first->inlined != second->inlined)
		return first->inlined ? -1 : 1;
	return (first->inlined ? by_name ?: by_place : by_place ?: by_name) ?: compare_sources(first, second);
}
