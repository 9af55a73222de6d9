#include "profile/diff/summary.h"

#include "profile/diff/event_labels.h"
#include "profile/scan/event_facts.h"

const char *summary_copy_string(struct summary *summary, const char *string)
{
	return string ? arena_strdup(&summary->arena, string) : NULL;
}

static struct summary_row summarize_row(struct summary *summary, const struct profile *profile,
					const struct row *row, struct text *values)
{
	values->count = 0;
	vector_for_each(column, &profile->options.columns->shown) {
		if (!column->key)
			continue;
		text_add_row_value(values, &profile->maker, column->key, row);
		text_add_char(values, '\0');
	}
	return (struct summary_row){
		.values = arena_string(&summary->arena, text_string(values), values->count),
		.samples = row->sums[SUM_SAMPLES],
		.period = row->sums[SUM_PERIOD],
		.children_period = summary->children ? row->sums[SUM_CHILDREN] : 0,
	};
}

static void add_event(struct summary *summary, const struct profile *profile,
		      const struct event_facts *facts, const struct table *table, u32 member)
{
	const struct scan *scan = profile->namer->scan;
	const u32 index = table->events.items[member];
	CLEANUP(text_deinit) struct text scratch = { 0 };
	struct summary_event event = {
		.name = summary_copy_string(summary, scan->events.items[index]->name),
		.unit = facts[index].unit,
		.index = index,
		.modes = facts[index].modes,
		.stacks = facts[index].stacks,
		.frequency = facts[index].frequency,
		.fixed_period = facts[index].fixed_period,
		.typical_period = facts[index].typical_period,
		.samples = profile->totals[index].all.cost.samples,
		.recorded_samples = scan->recorded_samples.items[index],
		.lost_samples = scan->lost_samples.items[index],
		.period = profile->totals[index].all.cost.period,
		.selected_period = profile->totals[index].unfiltered.cost.period,
	};

	for (size_t line = 0; line < table_lines(table); line++) {
		const struct row *row = table_line(table, line)[member];

		if (row)
			vector_push(&event.rows, summarize_row(summary, profile, row, &scratch));
	}
	vector_push(&summary->events, event);
}

void summary_from_profile(struct summary *summary, const char *path, const struct profile *profile)
{
	const struct scan *scan = profile->namer->scan;
	const struct header *header = &scan->recordings.items[0]->input.header;
	AUTO_FREE struct event_facts *facts = event_facts_of(scan);

	*summary = (struct summary){
		.path = path,
		.recordings = scan->recordings.count,
		.children = profile->options.columns->children,
		.stable_names = profile->namer->options.stable_names,
		.inline_frames = profile->options.stacks.inline_frames,
		.full_source_paths = profile->namer->options.full_source_paths,
		.full_dso_paths = profile->namer->options.full_dso_paths,
		.raw_trace = scan->traces.raw,
		.demangled = profile->namer->options.demangles,
		.damaged = scan_is_damaged(scan),
	};
	summary->cpu = summary_copy_string(summary, header_string(header, FEATURE_CPUDESC));
	vector_for_each(column, &profile->options.columns->shown)
		if (column->key)
			vector_push(&summary->keys,
				    summary_copy_string(summary, column->key->name));
	vector_for_each(table, &profile->tables)
		for (u32 member = 0; member < table->events.count; member++)
			add_event(summary, profile, facts, table, member);
}

void summary_deinit(struct summary *summary)
{
	vector_for_each(event, &summary->events)
		vector_deinit(&event->rows);
	vector_deinit(&summary->events);
	vector_deinit(&summary->keys);
	pool_deinit(&summary->filters);
	pool_deinit(&summary->notes);
	arena_deinit(&summary->arena);
}

static u32 place_of_key(const struct summary *summary, const char *name)
{
	for (u32 i = 0; i < summary->keys.count; i++)
		if (string_equal(summary->keys.items[i], name))
			return i;
	return NO_ID;
}

u32 summary_find_key(const struct summary *summary, const char *word)
{
	const u32 exact = place_of_key(summary, word);

	for (const struct key *const *key = all_keys; *key && exact == NO_ID; key++)
		if (string_abbreviates(word, (*key)->name))
			return place_of_key(summary, (*key)->name);
	return exact;
}

bool summary_keep_event(struct summary *summary, const char *name)
{
	size_t kept = 0;

	vector_for_each(event, &summary->events) {
		if (event_answers_to(event->name, name))
			summary->events.items[kept++] = *event;
		else
			vector_deinit(&event->rows);
	}
	summary->events.count = kept;
	return kept > 0;
}

static int compare_indexes(const void *a, const void *b)
{
	const struct summary_event *first = a, *second = b;

	return COMPARE(first->index, second->index);
}

void summary_label_events(struct summary *summary)
{
	CLEANUP(event_labels_deinit) struct event_labels labels;
	string_vector names = { 0 };

	vector_sort(&summary->events, compare_indexes);
	vector_for_each(event, &summary->events)
		vector_push(&names, event->name);
	event_labels_init(&labels, &names);
	for (size_t i = 0; i < names.count; i++) {
		summary->events.items[i].name = summary_copy_string(summary, labels.items[i].name);
		summary->events.items[i].counts =
			summary_copy_string(summary, labels.items[i].counts);
	}
	vector_deinit(&names);
}

const struct summary_event *summary_event_like(const struct summary *run,
					       const struct summary_event *other)
{
	vector_for_each(event, &run->events)
		if (string_equal(event->counts, other->counts))
			return event;
	return NULL;
}
