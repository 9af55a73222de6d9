#include "tracepoints.h"

#include "settings/format.h"

/* Only a report in text gives each event its own titles. Other formats do not, nor does diff. */
static bool goes_by_key_names(const struct settings *settings)
{
	return format_of(settings) != FORMAT_TEXT || settings->measures_noise;
}

void offer_trace_keys(struct column_request *request, const struct settings *settings,
		      struct scan *scan)
{
	const bool shares_titles = settings->group == CHOICE_YES || goes_by_key_names(settings);

	traces_init(scan, settings->raw_trace, shares_titles);
	request->traces = &scan->traces;
	if (settings->trace_by_default && !settings->keeps_stacks &&
	    traces_have_formats(&scan->traces, true))
		request->default_sort = settings->raw_trace ? "trace_fields" : "trace";
}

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
	if (goes_by_key_names(settings))
		TRY(check_names_differ(&analysis->columns));
	if (shows_text)
		traces_want_text(traces);
	return NULL;
}
