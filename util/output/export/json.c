/* The stored form of a report. Documentation/json.md is its schema, and says what may change. */
#include "output/export/formats.h"
#include "output/export/row_values.h"
#include "output/json_text.h"
#include "profile/diff/summary.h"
#include "profile/scan/event_facts.h"

struct json_job {
	const struct profile *profile;
	row_numbers numbers;
	VECTOR(struct text) labels; /* what precedes each key's value, and then each number */
	u32 event_index;
};

static void add_command_line(struct text *out, const struct header *header)
{
	struct cursor section = header_feature(header, FEATURE_CMDLINE);

	json_begin_array(out, "command_line");
	for_each_listed(&section) {
		const char *word = feature_string(&section);

		if (!section.failed)
			json_add_item(out, word);
	}
	text_add_char(out, ']');
}

static void add_known_number(struct text *out, const char *key, u64 value)
{
	if (value)
		json_add_number_member(out, key, value);
	else
		json_add_string_member(out, key, NULL);
}

static void add_recording(struct text *out, const struct recording *recording)
{
	const struct header *header = &recording->input.header;

	json_add_comma(out);
	text_add(out, "\n{");
	json_add_string_member(out, "path", input_name(&recording->input));
	json_add_string_member(out, "hostname", header->hostname);
	json_add_string_member(out, "os_release", header->release);
	json_add_string_member(out, "arch", header->arch);
	json_add_string_member(out, "cpu", header_string(header, FEATURE_CPUDESC));
	add_known_number(out, "cpus_online", header->cpus_online);
	json_add_string_member(out, "perf_version", header_string(header, FEATURE_VERSION));
	add_command_line(out, header);
	add_known_number(out, "first_sample_ns", header->first_sample_time);
	add_known_number(out, "last_sample_ns", header->last_sample_time);
	text_add_char(out, '}');
}

static void add_preamble(struct text *out, const struct profile *profile,
			 const struct format_style *style)
{
	text_add_char(out, '{');
	json_add_string_member(out, "format", REPORT_JSON_FORMAT);
	json_add_number_member(out, "version", REPORT_JSON_VERSION);
	text_add(out, ",\n\"recordings\":[");
	vector_for_each(recording, &profile->namer->scan->recordings)
		add_recording(out, *recording);
	text_add(out, "],\n\"keys\":[");
	vector_for_each(column, &profile->options.columns->shown) {
		if (!column->key)
			continue;
		json_add_item(out, column->key->name);
	}
	text_add_char(out, ']');
	json_add_pool_member(out, "filters", style->filters);
	json_add_key(out, "percent_limit");
	text_printf(out, "%.15g", style->percent_limit);
	json_add_bool_member(out, "children", profile->options.columns->children);
	json_add_bool_member(out, "stable_names", style->stable_names);
	json_add_bool_member(out, "inline_frames", profile->options.stacks.inline_frames);
	json_add_bool_member(out, "full_source_paths", profile->namer->options.full_source_paths);
	json_add_bool_member(out, "full_dso_paths", profile->namer->options.full_dso_paths);
	json_add_bool_member(out, "raw_trace", profile->namer->scan->traces.raw);
	json_add_bool_member(out, "demangled", profile->namer->options.demangles);
	json_add_bool_member(out, "damaged", style->damaged);
	json_add_pool_member(out, "notes", style->notes);
	text_add(out, ",\n\"events\":[");
}

static void add_event_head(struct text *out, const struct profile *profile, u32 index,
			   const char *group, const struct event_facts *facts)
{
	const struct event *event = profile->namer->scan->events.items[index];
	const struct event_totals *totals = &profile->totals[index];

	json_add_comma(out);
	text_add(out, "\n{");
	json_add_string_member(out, "name", event->name);
	json_add_number_member(out, "index", index);
	json_add_string_member(out, "group", group);
	json_add_string_member(out, "unit", facts[index].unit);
	json_add_string_member(out, "modes", facts[index].modes);
	json_add_string_member(out, "stacks", facts[index].stacks);
	add_known_number(out, "frequency", facts[index].frequency);
	add_known_number(out, "fixed_period", facts[index].fixed_period);
	json_add_number_member(out, "typical_period", facts[index].typical_period);
	json_add_number_member(out, "samples", totals->all.cost.samples);
	json_add_number_member(out, "period", totals->all.cost.period);
	json_add_number_member(out, "selected_samples", totals->unfiltered.cost.samples);
	json_add_number_member(out, "selected_period", totals->unfiltered.cost.period);
	json_add_number_member(out, "recorded_samples",
			       profile->namer->scan->recorded_samples.items[index]);
	json_add_number_member(out, "lost_samples",
			       profile->namer->scan->lost_samples.items[index]);
	text_add(out, ",\"rows\":[");
}

/* A comparison has to know that these were counted, and came to nothing. */
static void add_empty_events(struct text *out, const struct profile *profile,
			     const struct event_facts *facts)
{
	const struct scan *scan = profile->namer->scan;
	const char *wanted = profile->options.only_event;

	json_begin_array(out, "empty_events");
	for (u32 index = 0; !profile->options.keep_empty && index < scan->events.count; index++) {
		const char *name = scan->events.items[index]->name;

		if (profile->totals[index].all.cost.samples ||
		    (wanted && !event_answers_to(name, wanted)))
			continue;
		add_event_head(out, profile, index, NULL, facts);
		text_add(out, "]}");
	}
	text_add_char(out, ']');
}

static void make_labels(struct json_job *job)
{
	vector_for_each(column, &job->profile->options.columns->shown) {
		struct text label = { 0 };

		if (!column->key)
			continue;
		text_repeat(&label, ',', job->labels.count > 0);
		json_add_string(&label, column->key->name);
		text_add(&label, ":\"");
		vector_push(&job->labels, label);
	}
	vector_for_each(number, &job->numbers) {
		struct text label = { 0 };

		text_printf(&label, "%s,\"%s\":", number == job->numbers.items ? "}" : "",
			    number->name);
		vector_push(&job->labels, label);
	}
}

static void add_row(const void *context, const struct row *row, struct text *out)
{
	const struct json_job *job = context;
	const struct text *label = job->labels.items;

	text_add(out, ",\n{\"key\":{");
	vector_for_each(column, &job->profile->options.columns->shown) {
		if (!column->key)
			continue;
		text_append(out, label->items, label->count);
		label++;

		const size_t start = out->count;
		text_add_row_value(out, &job->profile->maker, column->key, row);
		json_finish_string(out, start);
	}
	vector_for_each(number, &job->numbers) {
		text_append(out, label->items, label->count);
		label++;
		if (!text_add_row_number(out, number, row, job->profile, job->event_index))
			text_add(out, "null");
	}
	text_add_char(out, '}');
}

void write_json(struct writer *writer, const struct profile *profile,
		const struct format_style *style)
{
	struct json_job job = { profile, .numbers = row_numbers_for(profile->options.columns) };
	CLEANUP(text_deinit) struct text pending = { 0 };
	AUTO_FREE struct event_facts *facts = event_facts_of(profile->namer->scan);

	make_labels(&job);
	add_preamble(&pending, profile, style);
	vector_for_each(table, &profile->tables) {
		for (u32 member = 0; member < table->events.count; member++) {
			const struct event_rows rows = { profile, table, member,
							 style->percent_limit };

			job.event_index = event_rows_event(&rows);
			add_event_head(&pending, profile, job.event_index, table->group_name,
				       facts);
			writer_flush(writer, &pending);
			write_event_rows(writer, &rows, ',', add_row, &job);
			text_add(&pending, "]}");
		}
	}
	text_add(&pending, "]");
	add_empty_events(&pending, profile, facts);
	text_add(&pending, "}\n");
	writer_flush(writer, &pending);
	row_numbers_deinit(&job.numbers);
	vector_for_each(label, &job.labels)
		text_deinit(label);
	vector_deinit(&job.labels);
}
