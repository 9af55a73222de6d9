/* The command `diff`: compares old and new runs, and may fail on a slowdown. */
#include "analysis/notes.h"
#include "commands.h"
#include "console/destination.h"
#include "output/export/html.h"
#include "profile/scan/event_facts.h"
#include "settings/format.h"

#define DEFAULT_KEYS "dso,symbol"
#define DEFAULT_BRANCH_KEYS "dso_from,symbol_from,symbol_to"

struct diff {
	struct settings *settings;
	struct stopwatch *watch;
	string_vector paths;
	struct text sort; /* as the user means it */
	struct text keys; /* the same by their whole names, if there is a recording */
	struct text html_runs;
	struct run_set runs;
	struct comparison comparison;
};

static void diff_deinit(struct diff *diff)
{
	comparison_deinit(&diff->comparison);
	vector_for_each(run, &diff->runs.all)
		summary_deinit(run);
	vector_deinit(&diff->runs.all);
	vector_deinit(&diff->paths);
	text_deinit(&diff->sort);
	text_deinit(&diff->keys);
	text_deinit(&diff->html_runs);
}

static struct error *take_paths(struct diff *diff)
{
	const string_vector *operands = &diff->settings->operands;
	const struct diff_settings *request = &diff->settings->diff;

	vector_for_each(path, operands)
		vector_push(&diff->paths, *path);
	if (!operands->count && !request->has_sides) {
		vector_push(&diff->paths, "perf.data.old");
		vector_push(&diff->paths, "perf.data");
	}
	diff->runs.old_count = request->has_sides ? request->old_count : 1;
	if (!request->has_sides && diff->paths.count != 2)
		return error_new("diff takes OLD NEW, or with several runs OLD... --vs NEW...");
	if (!diff->runs.old_count || diff->runs.old_count == diff->paths.count)
		return error_new("--vs needs a recording or a saved report on each side");
	vector_for_each(path, &diff->paths) {
		TRY(check_not_output(diff->settings, -1, *path));
		vector_push(&diff->runs.all, (struct summary){ 0 });
	}
	return NULL;
}

static struct error *load_saved(const struct settings *settings, struct summary *run,
				const char *path)
{
	TRY(summary_load(run, path));
	vector_for_each(filter, &settings->filters_given.entries)
		if (pool_find(&run->filters, filter->bytes, filter->length) == NO_ID)
			return error_new(
				"%s cannot be applied to the saved report %s; save it with the same filters",
				filter->bytes, path);
	if (settings->event && !summary_keep_event(run, settings->event))
		return error_new("--event: %s has no '%s'", path, settings->event);
	vector_for_each(event, &run->events)
		if ((settings->branch_stack == CHOICE_YES &&
		     !string_equal(event->unit, BRANCH_UNIT)) ||
		    (settings->mem_mode && !string_equal(event->unit, WEIGHT_UNIT)))
			return error_new("%s counts %s; save it with the same -b or --mem-mode",
					 path, event->unit);
	return NULL;
}

/* Branch mode adds the IPC of its own accord, which is a measurement and pairs nothing. */
static void add_key(struct text *keys, const char *name)
{
	if (!string_equal(name, key_ipc_lbr.name))
		text_printf(keys, "%s,", name);
}

/* Without --sort, a saved report that lacks the usual keys gives its own. */
static void choose_keys(struct diff *diff)
{
	const char *sort = diff->settings->columns.sort;

	vector_for_each(run, &diff->runs.all) {
		if (sort || !run->path ||
		    (summary_find_key(run, "dso") != NO_ID &&
		     summary_find_key(run, "symbol") != NO_ID))
			continue;
		vector_for_each(key, &run->keys)
			add_key(&diff->sort, *key);
		return;
	}
	if (sort && *sort != '+')
		text_add(&diff->sort, sort);
	else
		text_printf(&diff->sort, "%s,%s",
			    diff->settings->branch_stack == CHOICE_YES ? DEFAULT_BRANCH_KEYS
								       : DEFAULT_KEYS,
			    sort ? sort + 1 : "");
}

/* A word such as `trace_fields` stands for keys that only a recording knows. */
static struct error *adopt_keys(struct diff *diff, const struct columns *columns)
{
	diff->keys.count = 0;
	vector_for_each(column, &columns->shown) {
		if (column->key)
			add_key(&diff->keys, column->key->name);
		else if (column->field != &field_overhead && column->field != &field_children)
			return error_new("--sort: '%s' is a number, and rows pair by keys",
					 column->field->name);
	}
	return NULL;
}

static struct error *read_recording(struct diff *diff, size_t index)
{
	const string_vector input = { &diff->paths.items[index], 1, 1 };
	struct summary *run = &diff->runs.all.items[index];
	CLEANUP(analysis_deinit) struct analysis analysis;
	struct error *error = analysis_run(&analysis, diff->settings, &input, diff->watch);

	report_damage(&analysis.scan);
	TRY(error ?: adopt_keys(diff, &analysis.columns));
	summary_from_profile(run, input.items[0], &analysis.profile);
	vector_for_each(filter, &diff->settings->filters_given.entries)
		pool_intern(&run->filters, filter->bytes);
	collect_notes(&analysis, &run->notes);
	if (diff->settings->keeps_stacks)
		html_add_run(&diff->html_runs, &analysis.profile, index >= diff->runs.old_count);
	return NULL;
}

/* Saved reports come first, since they may decide the keys. */
static struct error *read_runs(struct diff *diff)
{
	struct settings *settings = diff->settings;

	if (format_of(settings) == FORMAT_HTML)
		settings->keeps_stacks = STACKS_OF_KEYS_BY_THREAD;
	for (size_t i = 0; i < diff->paths.count; i++) {
		if (!is_saved_report(diff->paths.items[i]))
			continue;
		TRY(load_saved(settings, &diff->runs.all.items[i], diff->paths.items[i]));
		settings->keeps_stacks = STACKS_NOT_KEPT;
	}
	choose_keys(diff);

	settings->columns.sort = text_string(&diff->sort);
	settings->children = settings->diff.options.children ? CHOICE_YES : CHOICE_NO;
	settings->graph.mode = GRAPH_NONE;
	settings->group = CHOICE_NO;
	settings->branch_stack = chosen(settings->branch_stack, false) ? CHOICE_YES : CHOICE_NO;
	settings->keep_empty = true;
	settings->measures_noise = true;
	settings->symbols.stable_names = true;
	for (size_t i = 0; i < diff->paths.count; i++)
		if (!diff->runs.all.items[i].path)
			TRY(read_recording(diff, i));
	vector_for_each(run, &diff->runs.all)
		summary_label_events(run);
	return NULL;
}

static diff_formatter *formatter_for(enum format format)
{
	switch (format) {
	case FORMAT_TEXT:
		return diff_add_text;
	case FORMAT_JSON:
		return diff_add_json;
	case FORMAT_CSV:
		return diff_add_csv;
	case FORMAT_MARKDOWN:
		return diff_add_markdown;
	case FORMAT_HTML:
		return diff_add_html;
	default:
		return NULL;
	}
}

static struct error *print_comparison(const struct diff *diff)
{
	const struct settings *settings = diff->settings;
	const enum format format = format_of(settings);
	const bool for_people = format == FORMAT_TEXT || format == FORMAT_MARKDOWN;
	const struct diff_style style = {
		.percent_limit = settings->limit_given ? settings->percent_limit
				 : for_people	       ? settings->diff.options.least_share
						       : 0,
		.quiet = settings->quiet,
		.html_runs = &diff->html_runs,
		.colour = wants_colour(settings),
	};
	CLEANUP(text_deinit) struct text text = { 0 };

	formatter_for(format)(&text, &diff->comparison, &style);
	stopwatch_lap(diff->watch, "compare");
	return print_text(settings, &text);
}

/* So that the log of a job names them, wherever the comparison went. */
static void say_failures(const struct comparison *comparison)
{
	vector_for_each(event, &comparison->events) {
		vector_for_each(change, &event->changes) {
			CLEANUP(text_deinit) struct text line = { 0 };

			if (change->verdict != VERDICT_FAILED)
				continue;
			text_add_failure(&line, comparison, event, change);
			say("FAILED: %s", text_string(&line));
		}
	}
}

static enum status conclude(const struct diff *diff)
{
	const struct settings *settings = diff->settings;

	vector_for_each(line, &diff->comparison.notes.entries)
		if (!settings->quiet)
			note("%s", line->bytes);
	if (settings->output || format_of(settings) != FORMAT_TEXT)
		say_failures(&diff->comparison);
	vector_for_each(run, &diff->runs.all) {
		if (!run->damaged)
			continue;
		if (settings->quiet) /* or else a note has said it */
			say("the recording behind %s is damaged", run->path);
		return STATUS_DAMAGED;
	}
	return diff->comparison.failed ? STATUS_THRESHOLD : STATUS_DONE;
}

static struct error *compare(struct diff *diff)
{
	if (!formatter_for(format_of(diff->settings)))
		return error_new("diff cannot write the format %s",
				 format_name(format_of(diff->settings)));
	TRY(check_output_name(diff->settings));
	TRY(take_paths(diff));
	TRY(read_runs(diff));
	TRY(comparison_init(&diff->comparison, &diff->runs,
			    text_string(diff->keys.count ? &diff->keys : &diff->sort),
			    &diff->settings->diff.options));
	return print_comparison(diff);
}

static enum status run_diff(struct settings *settings, struct stopwatch *watch)
{
	CLEANUP(diff_deinit) struct diff diff = { .settings = settings, .watch = watch };
	struct error *error = compare(&diff);

	return error ? fail(error) : conclude(&diff);
}

const struct command diff_command = {
	.name = "diff",
	.usage = "diff [OPTIONS] [OLD NEW | OLD... --vs NEW...]",
	.summary = "compare the costs of recordings or saved reports, and gate on them",
	.options = (const struct option_group *const[]){ &diff_options, &trace_options,
							 &filter_options, &symbol_options,
							 &general_options, NULL },
	.lists = LISTS_KEYS,
	.run = run_diff,
};
