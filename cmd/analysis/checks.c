#include "checks.h"

#include "console/destination.h"
#include "modes.h"
#include "notes.h"
#include "profile/scan/event_facts.h"

#include <unistd.h>

struct error *check_no_recording_among(const string_vector *operands)
{
	vector_for_each(operand, operands)
		if (strstr(*operand, ".data") && access(*operand, F_OK) == 0)
			return error_new("to read '%s', put -i before it", *operand);
	return NULL;
}

static struct error *no_such_event(const char *option, const char *name,
				   const struct event *const *events, size_t count)
{
	CLEANUP(text_deinit) struct text names = { 0 };

	for (size_t i = 0; i < count; i++)
		text_printf(&names, "%s'%s'", i ? ", " : "", events[i]->name);
	return error_new("%s: there is no '%s', only %s", option, name, text_string(&names));
}

static struct error *check_switches(const struct switches *switches, const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings) {
		const struct event_list *events = &(*recording)->input.header.events;
		const struct gate gate = gate_for(switches, events);

		if (switches->on && !gate.on)
			return no_such_event("--switch-on", switches->on,
					     (const struct event *const *)events->all.items,
					     events->all.count);
		if (switches->off && !gate.off)
			return no_such_event("--switch-off", switches->off,
					     (const struct event *const *)events->all.items,
					     events->all.count);
	}
	if (switches->shown && !switches->on && !switches->off)
		return error_new("--show-on-off-events needs --switch-on or --switch-off");
	return NULL;
}

/* Some of several may be empty, as --switch-output leaves them while a program is idle. */
static struct error *check_for_samples(const struct scan *scan)
{
	const struct recording *first = scan->recordings.items[0];

	return scan->parts.count ? NULL
				 : error_new("%s has no samples: %s", input_name(&first->input),
					     contents_besides_samples(first));
}

struct error *check_inputs_kept(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;

	vector_for_each(recording, &analysis->scan.recordings)
		vector_for_each(stream, &(*recording)->input.streams)
			TRY(check_not_output(settings, stream->fd, stream->name));
	TRY(check_not_output(settings, -1, settings->symbols.vmlinux));
	return check_not_output(settings, -1, settings->symbols.kallsyms);
}

static bool shows_groups(const struct analysis *analysis)
{
	const enum grouping grouping = analysis->options.grouping;

	return grouping == GROUPS_ALWAYS ||
	       (grouping == GROUPS_AS_RECORDED && scan_has_groups(&analysis->scan));
}

static struct error *check_views(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct scan *scan = &analysis->scan;
	const u64 facets = profile_needs(&analysis->options).facets.exact;

	if ((settings->latency || facets & BIT(FACET_PARALLELISM)) && !scan_has_switches(scan))
		return error_new(
			"the recording does not say how many tasks were running; record with --latency or --switch-events");
	if (facets & BIT(FACET_PARALLELISM) && settings->inspect.input_order)
		return error_new("--disable-order: latency and parallelism need the order of time");
	if (facets & BIT(FACET_TIME) && !scan_has_fields(scan, SAMPLE_TIME))
		return error_new(
			"the key 'time': the recording has no time stamps; record with -T");
	if (settings->row_filter.has_socket && !scan_has_fields(scan, SAMPLE_CPU))
		return error_new(
			"--socket-filter: the recording does not say on which CPU samples were taken; record with --sample-cpu");
	if (settings->ignore_callees.compiled && analysis->columns.unit == UNIT_BRANCH)
		return error_new(
			"--ignore-callees is for stacks, not branches; add --no-branch-stack");
	if (settings->symbols.stable_names && settings->symbols.unnamed == UNNAMED_BY_FUNCTION)
		return error_new(
			"--group-unnamed: the addresses of unnamed functions are not stable names");
	if (settings->sort_member && !shows_groups(analysis))
		return error_new(
			"--group-sort-idx: the events are not in a group; add --group, or record with -e '{A,B}'");
	return NULL;
}

struct error *check_recorded(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct scan *scan = &analysis->scan;
	const bool wants_stacks =
		(settings->graph_requested && settings->graph.mode != GRAPH_NONE) ||
		profile_needs(&analysis->options).facets.exact & BIT(FACET_STACK);

	if (wants_stacks && !stacks_are_recorded(settings, scan))
		return error_new(
			"the recording has no call stacks; record with -g or --call-graph dwarf");
	if (settings->sample_filter.cpus.count && !scan_has_fields(scan, SAMPLE_CPU))
		return error_new(
			"--cpu: the recording does not say on which CPU samples were taken; record with --sample-cpu");
	if (settings->sample_filter.times.count && !scan_has_fields(scan, SAMPLE_TIME))
		return error_new("--time: the recording has no time stamps; record with -T");
	if (analysis->columns.needs.facets.exact & BIT(FACET_HISTORY_LENGTH) &&
	    !settings->branch_history)
		return error_new(
			"the callchain_branch keys need --branch-history, on a recording made with -b");
	TRY(check_switches(&settings->sample_filter.switches, scan));
	return check_views(analysis);
}

struct error *check_scanned(const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	const struct scan *scan = &analysis->scan;

	TRY(check_for_samples(scan));
	/* The programs that were mapped are inputs too. */
	vector_for_each(dso, &scan->dsos.all)
		if (settings->output && (*dso)->kind == DSO_FILE)
			TRY(check_not_output(settings, -1, (*dso)->path));
	vector_for_each(event, &scan->events)
		if (!settings->event || event_answers_to((*event)->name, settings->event))
			return NULL;
	return no_such_event("--event", settings->event, scan->events.items, scan->events.count);
}

struct error *check_for_cycles(const struct profile *profile)
{
	if (!profile->options.blocks ||
	    (profile->options.relative && row_filter_kinds(profile->options.filter)))
		return NULL;
	for (size_t event = 0; event < profile->namer->scan->events.count; event++)
		if (profile->blocks.cycles[event])
			return NULL;
	return error_new(
		"--total-cycles: no branch has a count of cycles; record with -b on a CPU that times them, such as Intel's since Skylake");
}
