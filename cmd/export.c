#include "export.h"

#include "analysis/notes.h"
#include "console/destination.h"
#include "settings/format.h"

/* The name of an option that was given and that the format has no use for, or NULL. */
static const char *inapplicable_option(const struct settings *settings, enum format format)
{
	if (settings->graph_requested && settings->graph.mode != GRAPH_NONE)
		return "call-graph";
	if (format_traits(format)->stacks && settings->columns.cpu_utilization)
		return "show-cpu-utilization";
	return option_given(settings, ROLE_LAYOUT) ?: option_given(settings, ROLE_GRAPH);
}

static struct error *check_text_options(const struct settings *settings, enum format format)
{
	const char *option = inapplicable_option(settings, format);

	if (inspection_is_requested(&settings->inspect))
		return error_new(
			"--header, --threads, --stats and other options about the recording itself cannot go with the format %s",
			format_name(format));
	return option ? error_new("--%s shapes the text, and cannot go with the format %s", option,
				  format_name(format))
		      : NULL;
}

struct error *settle_report_format(struct settings *settings)
{
	const enum format format = format_of(settings);

	TRY(check_output_name(settings));
	if (format == FORMAT_TEXT)
		return NULL;
	if (!format_traits(format)->write)
		return error_new("only diff has the format %s", format_name(format));
	if (format == FORMAT_PPROF && writes_to_terminal(settings))
		return error_new("the format pprof is binary; name a file with -o");
	TRY(check_text_options(settings, format));

	settings->graph.mode = GRAPH_NONE;
	settings->measures_noise = format == FORMAT_JSON;
	if (!format_traits(format)->stacks)
		return NULL;
	if (settings->latency)
		return error_new(
			"--latency cannot go with the format %s, whose stacks have periods",
			format_name(format));
	settings->children = CHOICE_NO;	       /* the stacks say it all */
	settings->default_sort = DEFAULT_SORT; /* a configured one is for tables */
	settings->keeps_stacks = format_traits(format)->stacks;
	if (format != FORMAT_PPROF && !settings->unnamed_given)
		settings->symbols.unnamed = UNNAMED_BY_DSO;
	return NULL;
}

void write_formatted_report(struct writer *writer, const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	CLEANUP(pool_deinit) struct pool notes = { 0 };
	const struct format_style style = {
		/* What tidies a table would lose data here. */
		.percent_limit = settings->limit_given ? settings->percent_limit : 0,
		.counts_samples = settings->columns.samples,
		.sort_given = settings->columns.sort || settings->columns.fields,
		.is_time_slice = settings->sample_filter.times.count ||
				 settings->sample_filter.switches.on ||
				 settings->sample_filter.switches.off,
		.damaged = scan_is_damaged(&analysis->scan),
		.stable_names = settings->symbols.stable_names,
		.notes = &notes,
		.filters = &settings->filters_given,
	};

	collect_notes(analysis, &notes);
	format_traits(format_of(settings))->write(writer, &analysis->profile, &style);
}
