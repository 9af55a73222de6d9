#include "tracepoints.h"

#include "format.h"

void offer_trace_keys(struct column_request *request, const struct settings *settings,
		      struct scan *scan)
{
	/* Only text gives each event its own titles. */
	const bool shares_titles = settings->group == CHOICE_YES ||
				   format_of(settings) != FORMAT_TEXT || settings->measures_noise;

	traces_init(scan, settings->raw_trace, shares_titles);
	request->traces = &scan->traces;
	if (settings->trace_by_default && !settings->keeps_stacks &&
	    traces_have_formats(&scan->traces, true))
		request->default_sort = settings->raw_trace ? "trace_fields" : "trace";
}

static struct error *no_such_event(const char *option, const char *name,
				   const struct event_list *events)
{
	CLEANUP(text_deinit) struct text names = { 0 };

	vector_for_each(event, &events->all)
		text_printf(&names, "%s'%s'", names.count ? ", " : "", (*event)->name);
	return error_new("%s: there is no '%s', only %s", option, name, text_string(&names));
}

static struct error *check_switches(const struct switches *switches, const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings) {
		const struct event_list *events = &(*recording)->input.header.events;
		const struct gate gate = gate_for(switches, events);

		if (switches->on && !gate.on)
			return no_such_event("--switch-on", switches->on, events);
		if (switches->off && !gate.off)
			return no_such_event("--switch-off", switches->off, events);
	}
	if (switches->shown && !switches->on && !switches->off)
		return error_new("--show-on-off-events needs --switch-on or --switch-off");
	return NULL;
}

/* Other formats know a value only by the name of its key. */
static struct error *check_names_differ(const struct columns *columns)
{
	vector_for_each(column, &columns->shown)
		for (const struct column *other = columns->shown.items; other < column; other++)
			if (column->key && other->key &&
			    string_equal(column->key->name, other->key->name))
				return error_new(
					"two keys are called '%s'; name the field once, without its event",
					column->key->name);
	return NULL;
}

struct error *plan_traces(struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	struct traces *traces = &analysis->scan.traces;
	const bool shows_text = columns_have_key(&analysis->columns, &key_trace);

	if ((shows_text || settings->raw_trace) && !traces_have_formats(traces, false))
		return error_new(
			"%s: the recording describes no tracepoint; record with -e SYSTEM:EVENT",
			shows_text ? "the key 'trace'" : "--raw-trace");
	if (format_of(settings) != FORMAT_TEXT || settings->measures_noise)
		TRY(check_names_differ(&analysis->columns));
	if (shows_text)
		traces_want_text(traces);
	return check_switches(&settings->sample_filter.switches, &analysis->scan);
}
