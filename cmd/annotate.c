/* The command `annotate`: prints the instructions and source lines of functions. */
#include "options/annotate.h"
#include "analysis/checks.h"
#include "analysis/notes.h"
#include "commands.h"
#include "console/destination.h"
#include "output/json_text.h"
#include "profile/annotate/function_costs.h"

#define CANDIDATES_SHOWN 20

struct printout {
	struct analysis *analysis;
	struct function_costs costs;
	u32_vector chosen; /* of those, by name */
	struct annotator *annotator;
	VECTOR(struct annotation_event) events;
	struct annotation_style style;
	struct text out;
	size_t count; /* of the functions in `out` */
};

static void printout_init(struct printout *printout, struct analysis *analysis)
{
	struct settings *settings = analysis->settings;

	*printout =
		(struct printout){ .analysis = analysis, .style = annotation_style_for(settings) };
	function_costs_init(&printout->costs, &analysis->profile);
	vector_for_each(event, &printout->costs.events) {
		const struct cost total = profile_total(&analysis->profile, *event);

		vector_push(&printout->events,
			    (struct annotation_event){ analysis->scan.events.items[*event]->name,
						       total });
	}
	printout->style.events = printout->events.items;
	settings->annotation.workers = settings->workers;
	printout->annotator = annotator_create(analysis->scan.binaries, analysis->namer.sources,
					       &settings->annotation);
}

static void printout_deinit(struct printout *printout)
{
	annotator_destroy(printout->annotator);
	function_costs_deinit(&printout->costs);
	vector_deinit(&printout->chosen);
	vector_deinit(&printout->events);
	text_deinit(&printout->out);
}

static struct error *add_function(struct printout *printout, const struct function_cost *function)
{
	CLEANUP(annotation_deinit) struct annotation annotation;
	struct error *cause = annotate(printout->annotator, &function->sampled, &annotation);

	if (cause)
		return error_within(cause, "cannot annotate '%s' in %s", annotation.name,
				    annotation.dso->path);
	if (printout->analysis->settings->annotate.json) {
		json_add_comma(&printout->out);
		annotation_add_json(&printout->out, &annotation, &printout->style);
	} else {
		text_repeat(&printout->out, '\n', printout->count > 0);
		annotation_add_text(&printout->out, &annotation, &printout->style);
	}
	printout->count++;
	return NULL;
}

/* Passes over those without code, with a note for the hottest of each DSO. */
static struct error *add_hottest(struct printout *printout)
{
	const struct settings *settings = printout->analysis->settings;
	CLEANUP(int_map_deinit) struct int_map failures_by_dso = {};

	vector_for_each(function, &printout->costs.functions) {
		if (function->percent < settings->percent_limit ||
		    (settings->annotate.top && printout->count == settings->annotate.top))
			break;

		struct error *error = add_function(printout, function);

		if (error && !(*int_map_at(&failures_by_dso, function->sampled.dso->id, 0))++ &&
		    !settings->quiet)
			note("%s", error->message);
		error_destroy(error);
	}
	return printout->count ? NULL : error_new("no sampled function is left to annotate");
}

static void list_candidates(const struct function_costs *costs, const u32_vector *found)
{
	for (size_t i = 0; i < MIN(found->count, CANDIDATES_SHOWN); i++) {
		const struct function_cost *function = &costs->functions.items[found->items[i]];

		say("%7.2f%%  '%s@0x%" PRIx64 "' in %s", function->percent,
		    function_cost_name(costs, function), function_cost_address(costs, function),
		    function->sampled.dso->path);
	}
	if (found->count > CANDIDATES_SHOWN)
		say("and %zu more", found->count - CANDIDATES_SHOWN);
}

/* No name or filter could choose among them, as among several builds of one file. */
static bool look_alike(const struct function_costs *costs, const u32_vector *found)
{
	const struct function_cost *first = &costs->functions.items[found->items[0]];

	vector_for_each(index, found) {
		const struct function_cost *other = &costs->functions.items[*index];

		if (other->sampled.dso->path != first->sampled.dso->path ||
		    function_cost_address(costs, other) != function_cost_address(costs, first))
			return false;
	}
	return true;
}

/* Says itself what is wrong, since that may take a list. */
static bool choose(const struct function_costs *costs, const char *name, u32_vector *found)
{
	const enum name_fit fit = function_costs_find(costs, name, found);

	if (fit == FIT_NONE)
		say("no function called '%s' has samples; one that was inlined is listed within its caller",
		    name);
	else if (fit == FIT_PART)
		say("no function called '%s' has samples; these have it in their names:", name);
	else if (!look_alike(costs, found))
		say("'%s' is ambiguous; give one of these names, or narrow it with --dsos:", name);
	else
		return true;
	list_candidates(costs, found);
	return false;
}

static struct error *add_chosen(struct printout *printout)
{
	vector_for_each(index, &printout->chosen)
		TRY(add_function(printout, &printout->costs.functions.items[*index]));
	return NULL;
}

static enum status print_functions(struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct annotate_request *request = &settings->annotate;
	CLEANUP(printout_deinit) struct printout printout;

	printout_init(&printout, analysis);
	if (request->symbol && !choose(&printout.costs, request->symbol, &printout.chosen))
		return STATUS_FAILED;
	text_add(&printout.out, request->json ? "{\"functions\":[" : "");

	struct error *error = request->symbol ? add_chosen(&printout) : add_hottest(&printout);

	text_add(&printout.out, request->json ? "]}\n" : "");
	stopwatch_lap(analysis->watch, "annotate");
	error = error ?: print_text(settings, &printout.out);
	return error ? fail(error) : STATUS_DONE;
}

static struct error *settle_request(struct settings *settings)
{
	const string_vector *operands = &settings->operands;

	TRY(check_no_recording_among(operands));
	if (operands->count + !!settings->annotate.symbol > 1)
		return error_new("only one function can be named; name the input with -i");
	if (settings->annotation_style.source_only && !settings->annotation.source)
		return error_new("--source-only and --no-source leave nothing to show");
	TRY(check_annotation_options(settings));
	if (operands->count)
		settings->annotate.symbol = operands->items[0];
	if (settings->annotate.symbol && option_given(settings, ROLE_RANKING))
		return error_new(
			"--%s chooses among the hottest functions; leave out the name, or the option",
			option_given(settings, ROLE_RANKING));

	/* The profile is only for the totals and the notes. */
	settings->columns.sort = "symbol";
	settings->children = settings->branch_stack = CHOICE_NO;
	settings->graph.mode = GRAPH_NONE;
	return NULL;
}

struct preparation {
	struct analysis *analysis;
	struct settings *settings;
	struct stopwatch *watch;
	struct error *error;
};

/* Capstone takes milliseconds to load, which pass while the recording is read. */
static void prepare(void *context, size_t task, unsigned worker UNUSED)
{
	struct preparation *job = context;

	if (task)
		disassembler_preload();
	else
		job->error = analysis_run(job->analysis, job->settings, &job->settings->inputs,
					  job->watch);
}

static enum status run_annotate(struct settings *settings, struct stopwatch *watch)
{
	struct error *error = settle_request(settings);

	if (error)
		return fail(error);

	CLEANUP(analysis_abandon) struct analysis analysis = { 0 };
	struct preparation preparation = { &analysis, settings, watch, NULL };

	parallel_for(settings->workers, 2, prepare, &preparation);
	if (preparation.error)
		return fail_after_damage(&analysis.scan, preparation.error);

	const enum status listed = print_functions(&analysis);

	/* Missing names matter if they may be why a function was not found. */
	analysis.shows_only_named = settings->annotate.symbol && listed == STATUS_DONE;

	const enum status read = report_notes(&analysis);
	return listed ?: read;
}

static struct error *parse_stdio(UNUSED void *target, const char *text)
{
	return text ? NULL : error_new("annotate only prints; the browser is --tui of report");
}

static struct error *parse_group(UNUSED void *target, const char *text)
{
	return text ? NULL : error_new("events are always side by side");
}

static const struct option_group listing_options = {
	"Listing",
	(const struct option_spec[]){
		{ "symbol", 's', "NAME",
		  "annotate this function; NAME@0xADDRESS picks one of several", parse_string,
		  SETTING(annotate.symbol) },
		{ "top", 0, "N", "without a name, annotate the N hottest (default: 5; 0: all)",
		  parse_u32, SETTING(annotate.top), ROLE_RANKING },
		{ "percent-limit", 0, "PERCENT",
		  "without a name, leave out functions with a smaller share", parse_percent,
		  SETTING(percent_limit), ROLE_RANKING },
		{ "source-only", 0, NULL, "show costs by source line, without instructions",
		  parse_bool, SETTING(annotation_style.source_only) },
		{ "show-nr-samples", 'n', NULL, "show samples instead of percentages", parse_bool,
		  SETTING(columns.samples) },
		{ "show-total-period", 0, NULL, "show periods instead of percentages", parse_bool,
		  SETTING(columns.period) },
		{ "full-paths", 'P', NULL, "show files with their folders", parse_bool,
		  SETTING(full_source_paths) },
		{ "json", 0, NULL, "write JSON", parse_bool, SETTING(annotate.json) },
		{ "group", 0, NULL, NULL, parse_group, WHOLE_SETTINGS },
		{ "stdio", 0, NULL, "write text (default)", parse_stdio, WHOLE_SETTINGS },
		{ 0 },
	},
};

const struct command annotate_command = {
	.name = "annotate",
	.usage = "annotate [OPTIONS] [FUNCTION]",
	.summary = "show the cost of a function's instructions and source lines",
	.options = (const struct option_group *const[]){ &input_options, &listing_options,
							 &annotation_options, &filter_options,
							 &symbol_options, &general_options, NULL },
	.run = run_annotate,
};
