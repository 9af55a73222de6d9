#include "inspect.h"

#include "analysis/notes.h"
#include "console/destination.h"
#include "output/inspect/header_text.h"
#include "output/inspect/thread_counts.h"

static struct error *refuse_in_inspection(const char *dashes, const char *option)
{
	return error_new(
		"%s%s cannot go with --stats, --tasks, --mmaps or --dump-raw-trace, which show the whole recording and no table",
		dashes, option);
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
	if (settings->filters_given.entries.count)
		return refuse_in_inspection("", pool_string(&settings->filters_given, 0));

	const char *option = settings->event ? "event" : option_given(settings, ROLE_TABLE);
	return option ? refuse_in_inspection("--", option) : NULL;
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

	return error ? fail_after_damage(&analysis.scan, error) : report_damage(&analysis.scan);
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

		if (!machine->thread_counts.count &&
		    !header_has_flags(machine->header, ATTR_INHERIT_STAT))
			return error_new(
				"--threads: the recording has no counts of threads; record with -s");
		text_add_thread_counts(out, machine, inspect->raw_counts);
	}
	return NULL;
}
