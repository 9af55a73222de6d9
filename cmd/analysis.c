#include "analysis.h"

#include "notes.h"
#include "progress.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_INPUT "perf.data"
#define DEFAULT_SORT "comm,dso,symbol"
#define DEFAULT_PARENT "^sys_|^do_page_fault"

static bool is_pipe(const char *path)
{
	struct stat status;

	return (string_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) ==
		       0 &&
	       S_ISFIFO(status.st_mode);
}

static void carry_on(int signal UNUSED)
{
}

/* Ctrl-C reaches the recorder too, which then ends the stream. A second one ends us. */
static void survive_one_interrupt(void)
{
	const struct sigaction action = { .sa_handler = carry_on,
					  .sa_flags = SA_RESETHAND | SA_RESTART };

	sigaction(SIGINT, &action, NULL);
}

static struct error *open_input(struct analysis *analysis, const char *path)
{
	if (is_pipe(path))
		survive_one_interrupt();
	return scan_open(&analysis->scan, path, analysis->settings->force);
}

static struct error *open_default_input(struct analysis *analysis)
{
	if (!is_pipe("-"))
		return open_input(analysis, DEFAULT_INPUT);

	struct error *cause = open_input(analysis, "-");
	if (!cause)
		return NULL;

	struct error *error = error_new(
		"%s (it was read because it is a pipe; name a file with -i " DEFAULT_INPUT ")",
		cause->message);
	error_destroy(cause);
	return error;
}

struct error *analysis_open(struct analysis *analysis, struct settings *settings,
			    const string_vector *inputs, struct stopwatch *watch)
{
	*analysis = (struct analysis){ .settings = settings, .watch = watch };
	TRY(scan_init(&analysis->scan, &settings->symbols));
	if (!inputs->count)
		TRY(open_default_input(analysis));
	vector_for_each(path, inputs)
		TRY(open_input(analysis, *path));
	stopwatch_lap(watch, "open");
	return NULL;
}

static struct error *check_recorded(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct scan *scan = &analysis->scan;
	const bool wants_stacks =
		(settings->graph_requested && settings->graph.mode != GRAPH_NONE) ||
		profile_needs(&analysis->options).facets.exact & BIT(FACET_STACK);

	if (wants_stacks && !scan_samples(scan, SAMPLE_CALLCHAIN))
		return error_new(
			"the recording has no call stacks; record with -g or --call-graph dwarf");
	if (settings->sample_filter.cpus.count && !scan_samples(scan, SAMPLE_CPU))
		return error_new(
			"--cpu: the recording does not say on which CPU samples were taken; record with --sample-cpu");
	if (settings->sample_filter.times.count && !scan_samples(scan, SAMPLE_TIME))
		return error_new("--time: the recording has no time stamps; record with -T");
	return NULL;
}

struct error *analysis_plan(struct analysis *analysis)
{
	struct settings *settings = analysis->settings;
	const bool has_stacks = scan_samples(&analysis->scan, SAMPLE_CALLCHAIN);
	struct column_request request = settings->columns;

	request.default_sort = DEFAULT_SORT;
	request.children = has_stacks && chosen(settings->children, true);
	request.parent = settings->parent.compiled;
	TRY(columns_init(&analysis->columns, &request));

	analysis->options = (struct profile_options){
		.columns = &analysis->columns,
		.filter = &settings->row_filter,
		.stacks = {
			.step_key = settings->step_key,
			.inline_frames = settings->inline_frames,
			.callers_first = chosen(settings->callers_first, request.children),
			.parent = &settings->parent.regex,
			.ignore_callees = settings->ignore_callees.compiled ? &settings->ignore_callees.regex : NULL,
		},
		.graphs = has_stacks && settings->graph.mode != GRAPH_NONE,
		.hide_unresolved = settings->hide_unresolved,
		.relative = settings->relative,
		.grouping = settings->group == CHOICE_AUTO  ? GROUPS_AS_RECORDED
			    : settings->group == CHOICE_YES ? GROUPS_ALWAYS
							    : GROUPS_NEVER,
		.workers = settings->workers,
	};
	if (profile_needs(&analysis->options).parents && !settings->parent.compiled)
		TRY(pattern_set(&settings->parent, DEFAULT_PARENT));
	return check_recorded(analysis);
}

void analysis_scan(struct analysis *analysis, struct key_needs needs)
{
	const struct settings *settings = analysis->settings;
	struct progress progress = progress_start(analysis->watch);
	const struct scan_options options = {
		.needs = needs.facets,
		.filter = &settings->sample_filter,
		.stacks = settings->stacks,
		.wants_symbols = needs.symbols,
		.workers = settings->workers,
		.progress = isatty(STDERR_FILENO) && !settings->quiet ? progress_update : NULL,
		.progress_context = &progress,
	};
	const struct naming_options naming = {
		.full_dso_paths = settings->verbose,
		.full_source_paths = settings->full_source_paths,
	};

	scan_run(&analysis->scan, &options);
	progress_clear(&progress);
	namer_init(&analysis->namer, &analysis->scan, &naming, &settings->symbols);
	stopwatch_lap(analysis->watch, "read");
}

struct error *analysis_run(struct analysis *analysis, struct settings *settings,
			   const string_vector *inputs, struct stopwatch *watch)
{
	TRY(analysis_open(analysis, settings, inputs, watch));
	TRY(analysis_plan(analysis));
	analysis_scan(analysis, profile_needs(&analysis->options));
	TRY(check_for_samples(&analysis->scan));
	profile_init(&analysis->profile, &analysis->namer, &analysis->options);
	stopwatch_lap(watch, "rows");
	return NULL;
}

void analysis_deinit(struct analysis *analysis)
{
#ifdef NDEBUG
	/* The program is about to end, which frees it all in one go. Debug builds look for leaks.
	 */
	const bool tears_down = false;
#else
	const bool tears_down = true;
#endif
	if (!tears_down)
		return;
	profile_deinit(&analysis->profile);
	namer_deinit(&analysis->namer);
	columns_deinit(&analysis->columns);
	scan_deinit(&analysis->scan);
}
