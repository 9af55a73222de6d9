#include "browse.h"

#include "format.h"
#include "inspect.h"
#include "notes.h"
#include "output/browser.h"

static const char *printing_option_given(const struct settings *settings)
{
	const struct inspect_settings *inspect = &settings->inspect;

	if (settings->output || format_of(settings) != FORMAT_TEXT)
		return "--output or --format";
	if (inspection_replaces_report(inspect) || inspect->header || inspect->full_header ||
	    inspect->thread_counts)
		return "an option about the recording itself, such as --header or --stats";
	if (settings->separator)
		return "--field-separator";
	if (settings->hierarchy)
		return "--hierarchy";
	if (settings->total_cycles)
		return "--total-cycles";
	if (settings->graph.mode == GRAPH_FLAT || settings->graph.mode == GRAPH_FOLDED)
		return "flat or folded call graphs";
	return NULL;
}

struct error *check_browser_options(const struct settings *settings)
{
	const char *option = printing_option_given(settings);

	if (settings->browser && option)
		return error_new("--tui cannot go with %s", option);
	if (!settings->browser && settings->annotation_option)
		return error_new("--%s shapes annotations; add --tui, or use `" PROGRAM
				 " annotate`",
				 settings->annotation_option);
	return check_annotation_options(settings);
}

static struct error *browse(struct terminal *terminal, const struct analysis *analysis,
			    struct page_style style)
{
	struct settings *settings = analysis->settings;
	CLEANUP(pool_deinit) struct pool damage = { 0 }, notes = { 0 };
	const struct browser_options options = {
		.profile = &analysis->profile,
		.columns = analysis->request,
		.table = style,
		.annotation = &settings->annotation,
		.annotation_style = annotation_style_for(settings),
		.damage = &damage,
		.notes = &notes,
	};

	settings->annotation.workers = settings->workers;
	collect_damage(&analysis->scan, &damage);
	if (!settings->quiet)
		collect_notes(analysis, &notes);
	return browser_run(terminal, &options);
}

static enum status read_and_browse(struct terminal *terminal, struct settings *settings,
				   struct page_style style, struct stopwatch *watch)
{
	CLEANUP(analysis_deinit) struct analysis analysis;
	struct error *error = analysis_open(&analysis, settings, &settings->inputs, watch);

	error = error ?: analysis_plan(&analysis);
	error = error ?: analysis_build(&analysis, browser_needs());
	error = error ?: browse(terminal, &analysis, style);
	return error ? fail(error) : report_notes(&analysis);
}

enum status run_browser(struct settings *settings, struct page_style style, struct stopwatch *watch)
{
	struct terminal *terminal = NULL;
	/* Before a pipe is read, which cannot be done again. */
	struct error *error = terminal_create(&terminal);
	const enum status status = error ? fail(error_within(error, "--tui"))
					 : read_and_browse(terminal, settings, style, watch);

	terminal_destroy(terminal);
	return status;
}
