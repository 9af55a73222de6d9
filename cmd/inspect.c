#include "inspect.h"

#include "analysis/notes.h"
#include "console/destination.h"
#include "output/inspect/header_text.h"
#include "output/inspect/thread_counts.h"

static const char *narrowing_option_given(const struct settings *settings)
{
	if (settings->filters_given.entries.count)
		return pool_string(&settings->filters_given, 0);
	if (settings->event)
		return "--event";
	if (settings->columns.sort || settings->columns.fields)
		return "--sort or --fields";
	return settings->hierarchy ? "--hierarchy" : NULL;
}

static struct error *check_request(const struct settings *settings)
{
	const struct inspection_request *request = &settings->inspect;
	const int views = request->stats + inspection_lists_tasks(request) + request->dump +
			  request->thread_counts;

	if (views > 1)
		return error_new(
			"choose one of --stats, --tasks or --mmaps, --dump-raw-trace, and --threads");
	if (request->header_only)
		return views ? error_new("--header-only shows nothing else; use --header") : NULL;

	const char *option = narrowing_option_given(settings);
	if (option)
		return error_new(
			"%s cannot go with --stats, --tasks, --mmaps or --dump-raw-trace, which show the whole recording",
			option);
	return NULL;
}

static struct error *inspect_all(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct inspection_options options = {
		.request = &settings->inspect,
		.quiet = settings->quiet,
		.keep_empty = settings->keep_empty,
		.workers = settings->workers,
	};
	struct destination destination;

	TRY(check_request(settings));
	TRY(destination_open(&destination, settings));
	vector_for_each(recording, &analysis->scan.recordings)
		write_inspection(&destination.writer, *recording, &options);
	stopwatch_lap(analysis->watch, "inspect");
	return destination_close(&destination);
}

enum status run_inspection(struct settings *settings, struct stopwatch *watch)
{
	CLEANUP(analysis_abandon) struct analysis analysis;
	struct error *error = analysis_open(&analysis, settings, &settings->inputs, watch)
				      ?: inspect_all(&analysis);

	return error ? fail(error) : report_damage(&analysis.scan);
}

void add_requested_headers(struct text *out, const struct analysis *analysis)
{
	const struct inspection_request *inspect = &analysis->settings->inspect;

	vector_for_each(recording, &analysis->scan.recordings)
		if (inspection_shows_header(inspect))
			text_add_header(out, &(*recording)->input, inspect->full_header);
}

struct error *add_requested_counts(struct text *out, const struct analysis *analysis)
{
	const struct inspection_request *inspect = &analysis->settings->inspect;

	if (!inspect->thread_counts)
		return NULL;
	vector_for_each(recording, &analysis->scan.recordings) {
		const struct machine *machine = &(*recording)->machine;

		if (!machine->thread_counts.count)
			return error_new(
				"--threads: the recording has no counts of threads; record with -s, which reads them as child threads end");
		text_add_thread_counts(out, machine, inspect->raw_counts);
	}
	return NULL;
}
