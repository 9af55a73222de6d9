/* The command `script`: prints every sample. */
#include "analysis/notes.h"
#include "commands.h"
#include "console/destination.h"
#include "inspect.h"

static struct error *print_samples(struct analysis *analysis, struct input *input)
{
	const struct settings *settings = analysis->settings;
	const struct replay_options options = {
		.sample_filter = &settings->sample_filter,
		.row_filter = &settings->row_filter,
		.stacks = settings->stacks,
		.hide_unresolved = settings->hide_unresolved,
		.workers = settings->workers,
	};
	CLEANUP(text_deinit) struct text header = { 0 };
	struct destination destination;

	add_requested_headers(&header, analysis);
	TRY(destination_open(&destination, settings));
	writer_flush(&destination.writer, &header);

	/* For the notes: the scan may have had no need to unwind. */
	vector_for_each(part, &analysis->scan.parts)
		unwind_counts_deinit(&(*part)->unwinding);
	analysis->scan.parts.items[0]->unwinding =
		write_script(&destination.writer, &analysis->scan, &analysis->namer, input,
			     &options, &settings->script);
	stopwatch_lap(analysis->watch, "print");
	return destination_close(&destination);
}

/* The profile is only for the notes, and to have the sampled addresses looked up. */
static void plan_profile(struct settings *settings, struct key_needs needs)
{
	settings->columns.fields = needs.lines ? "overhead,srcline" : "overhead";
	settings->children = settings->branch_stack = CHOICE_NO;
	settings->graph.mode = GRAPH_NONE;
}

static struct error *read_and_print(struct analysis *analysis)
{
	struct settings *settings = analysis->settings;
	struct input *input = &analysis->scan.recordings.items[0]->input;
	struct key_needs needs = script_needs(&settings->script, &input->header.events);
	CLEANUP(input_deinit) struct input twin;

	TRY(input_open_again(&twin, input));
	TRY(script_fields_check(&settings->script.fields, &input->header.events));
	plan_profile(settings, needs);
	TRY(analysis_plan(analysis));
	analysis->options.counts_unnamed = needs.symbols;
	TRY(analysis_build(analysis, needs));
	return print_samples(analysis, &twin);
}

static enum status run_script(struct settings *settings, struct stopwatch *watch)
{
	if (settings->operands.count)
		return fail(error_new("unexpected argument '%s'; name the input with -i",
				      settings->operands.items[0]));
	if (settings->inputs.count > 1)
		return fail(error_new("script takes one recording"));
	if (inspection_replaces_report(&settings->inspect))
		return run_inspection(settings, watch);
	settings->script.inline_frames = settings->inline_frames;

	CLEANUP(analysis_abandon) struct analysis analysis;
	struct error *error = analysis_open(&analysis, settings, &settings->inputs, watch)
				      ?: read_and_print(&analysis);
	return error ? fail_after_damage(&analysis.scan, error) : report_notes(&analysis);
}

static struct error *parse_fields(void *target, const char *text)
{
	return script_fields_parse(target, text);
}

static struct error *choose_time_base(enum time_base *base, enum time_base wanted, bool on)
{
	if (*base != TIME_ABSOLUTE && *base != wanted)
		return on ? error_new("--reltime and --deltatime exclude each other") : NULL;
	*base = on ? wanted : TIME_ABSOLUTE;
	return NULL;
}

static struct error *parse_reltime(void *target, const char *text)
{
	return choose_time_base(target, TIME_FROM_FIRST, text);
}

static struct error *parse_deltatime(void *target, const char *text)
{
	return choose_time_base(target, TIME_FROM_PREVIOUS, text);
}

#define SAMPLES_ONLY "script prints samples only; `maps-report -D` shows every record"
#define NO_SCRIPTS "script only prints; pipe its text to a program of your own"
#define NO_TRACES "hardware traces are not decoded"

static const struct option_group script_options = {
	"Samples",
	(const struct option_spec[]){
		{ "fields", 'F', "FIELDS",
		  "print these fields, or add and remove some with +A,-B; a leading hw:, sw:, trace:, raw: or break: limits that to one kind of event",
		  parse_fields, SETTING(script.fields) },
		{ "hide-call-graph", 'G', NULL, "print a line for each sample, without its stack",
		  parse_bool, SETTING(script.fields.hides_stacks) },
		{ "inline", 0, NULL, "show inlined functions as frames (default; see --no-inline)",
		  parse_bool, SETTING(inline_frames) },
		{ "max-stack", 0, "N", "keep only the N innermost frames", parse_u32,
		  SETTING(stacks.max_depth) },
		{ "stitch-lbr", 0, NULL, "extend LBR stacks from the thread's previous sample",
		  parse_bool, SETTING(stacks.stitch_lbr) },
		{ "ns", 0, NULL, "show times to the nanosecond", parse_bool, SETTING(nanoseconds) },
		{ "reltime", 0, NULL, "count times from the first sample", parse_reltime,
		  SETTING(script.time_base) },
		{ "deltatime", 0, NULL, "count each time from the previous sample", parse_deltatime,
		  SETTING(script.time_base) },
		{ "header", 0, NULL, "start with the recording's machine, command and events",
		  parse_bool, SETTING(inspect.header) },
		{ "header-only", 0, NULL, "show only that header", parse_bool,
		  SETTING(inspect.header_only) },
		{ "show-info", 'I', NULL, "show the header with the topology and the caches",
		  parse_bool, SETTING(inspect.full_header) },
		{ "output", 'o', "FILE", "write to FILE", parse_string, SETTING(output) },
		REFUSE("percentage", 0, "script shows no shares"),
		REFUSE("all-cpus", 'a', "script only reads recordings"),
		REFUSE("Latency", 'L', "a tracepoint's common fields are not printed"),
		REFUSE("show-kernel-path", 0, "the kernel always has its recorded name"),
		REFUSE("max-blocks", 0, "instructions are shown by `maps-report annotate`"),
		REFUSE("stop-bt", 0, "stacks can be cut only by depth, with --max-stack"),
		REFUSE("per-event-dump", 0, "all events go to one output"),
		REFUSE("addr-range", 0, "--symbols takes single addresses"),
		REFUSE("script", 's', NO_SCRIPTS),
		REFUSE("gen-script", 'g', NO_SCRIPTS),
		REFUSE("dlfilter", 0, NO_SCRIPTS),
		REFUSE("call-trace", 0, NO_TRACES),
		REFUSE("call-ret-trace", 0, NO_TRACES),
		REFUSE("insn-trace", 0, NO_TRACES),
		REFUSE("show-task-events", 0, SAMPLES_ONLY),
		REFUSE("show-mmap-events", 0, SAMPLES_ONLY),
		REFUSE("show-switch-events", 0, SAMPLES_ONLY),
		REFUSE("show-namespace-events", 0, SAMPLES_ONLY),
		REFUSE("show-cgroup-events", 0, SAMPLES_ONLY),
		REFUSE("show-lost-events", 0, SAMPLES_ONLY),
		REFUSE("show-round-events", 0, SAMPLES_ONLY),
		REFUSE("show-bpf-events", 0, SAMPLES_ONLY),
		REFUSE("show-text-poke-events", 0, SAMPLES_ONLY),
		{ 0 },
	},
};

const struct command script_command = {
	.name = "script",
	.usage = "script [OPTIONS]",
	.summary = "print every sample in time order, as perf script does",
	.options = (const struct option_group *const[]){ &input_options, &script_options,
							 &filter_options, &trace_options,
							 &symbol_options, &general_options, NULL },
	.run = run_script,
};
