/* The command `report`, which is the default. */
#include "analysis/checks.h"
#include "analysis/notes.h"
#include "browse.h"
#include "commands.h"
#include "console/destination.h"
#include "export.h"
#include "inspect.h"
#include "settings/format.h"

static struct page_style page_style_for(const struct settings *settings, bool colour)
{
	const struct column_request *columns = &settings->columns;
	const bool is_tight =
		settings->separator || settings->widths.count || settings->row_filter.dsos.text;
	struct page_style style = {
		.grid = {
			.separator = settings->separator,
			.widths = &settings->widths,
			.cells.verbose = settings->verbose,
			.cells.tight = is_tight,
			.keeps_all = settings->hierarchy,
			.colour = colour && !settings->separator,
		},
		.graph = settings->graph,
		.percent_limit = settings->percent_limit,
		.time_slices = settings->time_slices,
		.marks_reference_graphs = settings->stacks.borrow_stacks,
		.hierarchy = settings->hierarchy,
		.quiet = settings->quiet,
	};

	style.graph.omits_own_name =
		!columns->fields && columns->sort && string_starts_with(columns->sort, "sym");
	style.graph.colour = colour;
	style.graph.separator = settings->separator ?: ";";
	return style;
}

static struct error *print_report(const struct analysis *analysis)
{
	CLEANUP(text_deinit) struct text headers = { 0 }, counts = { 0 };
	struct destination destination;

	add_requested_headers(&headers, analysis);
	TRY(add_requested_counts(&counts, analysis));
	TRY(destination_open(&destination, analysis->settings));

	struct page_style style = page_style_for(analysis->settings, destination.colour);
	style.follows_header = headers.count;
	writer_flush(&destination.writer, &headers);
	if (format_of(analysis->settings) == FORMAT_TEXT)
		write_page(&destination.writer, &analysis->profile, &style);
	else
		write_formatted_report(&destination.writer, analysis);
	writer_flush(&destination.writer, &counts);
	stopwatch_lap(analysis->watch, "print");
	return destination_close(&destination);
}

/* As in perf, a bare argument is the value of --symbol-filter. */
static struct error *take_operands(struct settings *settings)
{
	const string_vector *operands = &settings->operands;

	TRY(check_no_recording_among(operands));
	if (operands->count > 1)
		return error_new("unexpected argument '%s'; name the input with -i",
				 operands->items[1]);
	if (operands->count) {
		settings->row_filter.symbol_substring = operands->items[0];
		pool_printf(&settings->filters_given, "--symbol-filter=%s", operands->items[0]);
	}
	return NULL;
}

static struct error *settle_request(struct settings *settings)
{
	TRY(take_operands(settings));
	TRY(check_browser_options(settings));
	TRY(settle_report_format(settings));
	if (settings->inspect.raw_counts && !settings->inspect.thread_counts)
		return error_new("--pretty needs --threads");
	settings->trace_by_default = true;
	settings->latency_by_default = !settings->keeps_stacks;
	return NULL;
}

static enum status run_report(struct settings *settings, struct stopwatch *watch)
{
	struct error *refusal = settle_request(settings);

	if (refusal)
		return fail(refusal);
	if (settings->browser)
		return run_browser(settings, page_style_for(settings, wants_colour(settings)),
				   watch);
	if (inspection_replaces_report(&settings->inspect))
		return run_inspection(settings, watch);

	CLEANUP(analysis_abandon) struct analysis analysis;
	struct error *error = analysis_run(&analysis, settings, &settings->inputs, watch)
				      ?: print_report(&analysis);
	return error ? fail_after_damage(&analysis.scan, error) : report_notes(&analysis);
}

static const struct option_group browser_options = {
	"Browser",
	(const struct option_spec[]){
		{ "tui", 0, NULL, "browse and annotate the report interactively", parse_bool,
		  SETTING(browser) },
		{ "stdio", 0, NULL, "print it instead (default)", parse_opposite,
		  SETTING(browser) },
		{ 0 },
	},
};

const struct command report_command = {
	.name = "report",
	.usage = "[OPTIONS] [SYMBOL-FILTER]",
	.summary = "show where the time went, as perf report does",
	.options =
		(const struct option_group *const[]){
			&input_options, &table_options, &view_options, &mode_options,
			&filter_options, &graph_options, &trace_options, &inspect_options,
			&output_options, &browser_options, &annotation_options, &symbol_options,
			&general_options, NULL },
	.lists = LISTS_KEYS_AND_FIELDS,
	.run = run_report,
};
