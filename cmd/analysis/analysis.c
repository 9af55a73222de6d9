#include "analysis.h"

#include "checks.h"
#include "console/progress.h"
#include "modes.h"

#include "profile/naming/trace_text.h"
#include "profile/scan/event_facts.h"
#include "tracepoints.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_INPUT "perf.data"
#define DEFAULT_PARENT "^sys_|^do_page_fault"

static bool is_pipe(const char *path)
{
	struct stat status;
	const int failed =
		string_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status);

	return !failed && S_ISFIFO(status.st_mode);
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

static struct error *place_time_slices(struct analysis *analysis)
{
	struct settings *settings = analysis->settings;
	struct time_span span;

	if (!settings->sample_filter.slices.count)
		return NULL;
	if (analysis->scan.recordings.count > 1)
		return error_new(
			"--time: a percentage is of one recording; with several, give seconds");
	TRY(input_time_span(&analysis->scan.recordings.items[0]->input, settings->workers, &span));
	sample_filter_place_slices(&settings->sample_filter, span);
	return NULL;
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
	TRY(place_time_slices(analysis));
	stopwatch_lap(watch, "open");
	return check_inputs_kept(analysis);
}

static enum latency_place latency_place_for(const struct settings *settings,
					    const struct scan *scan)
{
	if (settings->latency)
		return LATENCY_FIRST;
	if (settings->latency_by_default && scan_has_switches(scan) &&
	    !settings->inspect.input_order)
		return LATENCY_AFTER_OVERHEAD;
	return LATENCY_NOWHERE;
}

static enum grouping grouping_for(const struct settings *settings, const struct scan *scan)
{
	if (settings->group != CHOICE_AUTO)
		return settings->group == CHOICE_YES ? GROUPS_ALWAYS : GROUPS_NEVER;

	const bool splits = settings->splits_groups || settings->total_cycles;
	return splits && scan_has_groups(scan) ? GROUPS_NEVER : GROUPS_AS_RECORDED;
}

static struct profile_options profile_options_for(struct analysis *analysis, bool has_stacks)
{
	const struct settings *settings = analysis->settings;
	const bool counts_stacks = has_stacks && analysis->request.unit != UNIT_BRANCH;
	const bool wants_children = has_stacks && chosen(settings->children, true);
	const struct pattern *ignored = &settings->ignore_callees;

	return (struct profile_options){
		.columns = &analysis->columns,
		.filter = &settings->row_filter,
		.stacks = {
			.step_key = settings->step_key,
			.inline_frames = settings->inline_frames,
			.callers_first = chosen(settings->callers_first, wants_children),
			.parent = settings->parent.compiled ? &settings->parent.regex : &analysis->default_parent.regex,
			.ignore_callees = ignored->compiled ? &ignored->regex : NULL,
		},
		.graphs = counts_stacks && settings->graph.mode != GRAPH_NONE,
		.blocks = settings->total_cycles,
		.histories = settings->branch_history,
		.hide_unresolved = settings->hide_unresolved,
		.relative = settings->relative,
		.only_event = settings->event,
		.keeps_stacks = settings->keeps_stacks,
		.has_stacks = counts_stacks,
		.sort_member = settings->sort_member,
		.keep_empty = settings->keep_empty,
		.grouping = grouping_for(settings, &analysis->scan),
		.workers = settings->workers,
	};
}

struct error *analysis_plan(struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const bool has_stacks = stacks_are_recorded(settings, &analysis->scan);
	struct column_request request = settings->columns;

	request.default_sort = settings->default_sort;
	offer_trace_keys(&request, settings, &analysis->scan);
	TRY(choose_mode(&request, settings, &analysis->scan));
	request.children = has_stacks && request.unit == UNIT_SAMPLE &&
			   !settings->stacks.with_branches && chosen(settings->children, true);
	request.parent = settings->parent.compiled;
	request.latency = latency_place_for(settings, &analysis->scan);
	analysis->request = request;
	TRY(columns_init(&analysis->columns, &request));
	TRY(plan_traces(analysis));

	analysis->options = profile_options_for(analysis, has_stacks);
	if (profile_needs(&analysis->options).parents && !settings->parent.compiled)
		TRY(pattern_set(&analysis->default_parent, DEFAULT_PARENT));
	return check_recorded(analysis);
}

static bool may_get_rows(const void *filter, const struct task *task)
{
	return row_filter_may_pass(filter, task->pid, task->tid, task->name);
}

/* Reads the recordings, counting what `needs` asks for, and sets up the namer. */
static void read_recordings(struct analysis *analysis, struct key_needs needs)
{
	const struct settings *settings = analysis->settings;
	/* With --hide-unresolved even the totals depend on where each sample is. */
	const bool picks_tasks = row_filter_kinds(&settings->row_filter) & TASK_FILTERS &&
				 !settings->hide_unresolved;
	struct progress progress = progress_start(analysis->watch);

	if (settings->measures_noise)
		needs.facets.exact |= event_facts_needs(&analysis->scan);

	const struct scan_options options = {
		.unit = analysis->columns.unit,
		.needs = needs.facets,
		.filter = &settings->sample_filter,
		.stacks = settings->stacks,
		.wants_task = picks_tasks ? may_get_rows : NULL,
		.task_context = &settings->row_filter,
		.time_quantum = settings->time_quantum,
		.wants_symbols = needs.symbols,
		.workers = settings->workers,
		.progress = isatty(STDERR_FILENO) && !settings->quiet ? progress_update : NULL,
		.progress_context = &progress,
	};
	const struct naming_options naming = {
		.full_dso_paths = settings->verbose,
		.full_source_paths = settings->full_source_paths,
		.stable_names = settings->symbols.stable_names,
		.demangles = settings->symbols.demangle,
		.nanoseconds = settings->nanoseconds,
	};

	scan_run(&analysis->scan, &options);
	progress_clear(&progress);
	namer_init(&analysis->namer, &analysis->scan, &naming, &settings->symbols);
	stopwatch_lap(analysis->watch, "read");
	if (analysis->scan.layout.present & BIT(FACET_TRACE)) {
		traces_describe(&analysis->scan, &analysis->namer, settings->workers);
		stopwatch_lap(analysis->watch, "trace");
	}
}

/* Where one task ran at a time, latency would only repeat the overhead. */
static struct error *drop_redundant_latency(struct analysis *analysis)
{
	if (analysis->request.latency != LATENCY_AFTER_OVERHEAD ||
	    !(analysis->scan.layout.present & BIT(FACET_PARALLELISM)) ||
	    !scan_is_serial(&analysis->scan))
		return NULL;
	analysis->request.latency = LATENCY_NOWHERE;
	columns_deinit(&analysis->columns);
	return columns_init(&analysis->columns, &analysis->request);
}

struct error *analysis_build(struct analysis *analysis, struct key_needs further)
{
	struct key_needs needs = profile_needs(&analysis->options);

	key_needs_add(&needs, &further);
	read_recordings(analysis, needs);

	TRY(check_scanned(analysis));
	TRY(drop_redundant_latency(analysis));
	profile_init(&analysis->profile, &analysis->namer, &analysis->options);
	TRY(check_for_cycles(&analysis->profile));
	stopwatch_lap(analysis->watch, "rows");
	return NULL;
}

struct error *analysis_run(struct analysis *analysis, struct settings *settings,
			   const string_vector *inputs, struct stopwatch *watch)
{
	TRY(analysis_open(analysis, settings, inputs, watch));
	TRY(analysis_plan(analysis));
	return analysis_build(analysis, (struct key_needs){ 0 });
}

void analysis_deinit(struct analysis *analysis)
{
	profile_deinit(&analysis->profile);
	namer_deinit(&analysis->namer);
	pattern_deinit(&analysis->default_parent);
	columns_deinit(&analysis->columns);
	scan_deinit(&analysis->scan);
}

void analysis_abandon(struct analysis *analysis UNUSED)
{
#ifndef NDEBUG
	analysis_deinit(analysis);
#endif
}
