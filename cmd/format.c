#include "format.h"

#include "analysis/notes.h"

#include "output/export/formats.h"

#include <unistd.h>

static const struct {
	const char *name;
	const char *extensions[2];
	format_writer *write;
	enum kept_stacks stacks;
} formats[] = {
	[FORMAT_TEXT] = { "text" },
	[FORMAT_JSON] = { "json", { ".json" }, write_json },
	[FORMAT_CSV] = { "csv", { ".csv" }, write_csv },
	[FORMAT_FOLDED] = { "folded", { ".folded" }, write_folded, STACKS_OF_KEYS },
	[FORMAT_PPROF] = { "pprof", { ".pprof", ".pb.gz" }, write_pprof, STACKS_OF_ADDRESSES },
	[FORMAT_HTML] = { "html", { ".html", ".htm" }, write_html, STACKS_OF_KEYS_BY_THREAD },
	[FORMAT_MARKDOWN] = { "markdown", { ".md" } },
};

const char *format_name(enum format format)
{
	return format < ARRAY_SIZE(formats) ? formats[format].name : NULL;
}

enum format format_of(const struct settings *settings)
{
	if (settings->format || !settings->output)
		return settings->format ?: FORMAT_TEXT;
	for (enum format format = FORMAT_TEXT; format < ARRAY_SIZE(formats); format++) {
		for (size_t i = 0; i < ARRAY_SIZE(formats->extensions); i++) {
			const char *extension = formats[format].extensions[i];

			if (extension && string_ends_with(settings->output, extension))
				return format;
		}
	}
	return FORMAT_TEXT;
}

static const char *text_option_given(const struct settings *settings)
{

	if (inspection_is_requested(&settings->inspect))
		return "an option about the recording itself, such as --header or --stats,";
	if (settings->separator)
		return "--field-separator";
	if (settings->hierarchy)
		return "--hierarchy";
	if (settings->widths.count)
		return "--column-widths";
	if (settings->graph_requested && settings->graph.mode != GRAPH_NONE)
		return "--call-graph";
	return NULL;
}

static struct error *check_text_options(const struct settings *settings)
{
	const enum format format = format_of(settings);
	const char *option = text_option_given(settings);

	if (format == FORMAT_TEXT || !option)
		return NULL;
	return error_new("%s shapes the text, and cannot go with the format %s", option,
			 formats[format].name);
}

struct error *settle_report_format(struct settings *settings)
{
	const enum format format = format_of(settings);

	if (!settings->format && settings->output && string_ends_with(settings->output, ".svg"))
		return error_new("there is no SVG format; for a flame graph, name an .html file");
	if (format == FORMAT_TEXT)
		return NULL;
	if (!formats[format].write)
		return error_new("only diff has the format %s", formats[format].name);
	if (format == FORMAT_PPROF && writes_to_terminal(settings))
		return error_new("the format pprof is binary; name a file with -o");
	TRY(check_text_options(settings));

	settings->graph.mode = GRAPH_NONE;
	settings->measures_noise = format == FORMAT_JSON;
	if (!formats[format].stacks)
		return NULL;
	if (settings->latency)
		return error_new(
			"--latency cannot go with the format %s, whose stacks have periods",
			formats[format].name);
	settings->children = CHOICE_NO; /* the stacks say it all */
	settings->keeps_stacks = formats[format].stacks;
	if (format != FORMAT_PPROF && !settings->unnamed_given)
		settings->symbols.unnamed = UNNAMED_BY_DSO;
	return NULL;
}

void note_unshown_events(const struct analysis *analysis, struct pool *notes)
{
	const typeof(analysis->profile.tables) *tables = &analysis->profile.tables;

	if (format_of(analysis->settings) == FORMAT_FOLDED && tables->count &&
	    (tables->count > 1 || tables->items[0].events.count > 1))
		pool_printf(notes,
			    "folded stacks hold one event, here '%s'; --event chooses another",
			    analysis->scan.events.items[tables->items[0].events.items[0]]->name);
}

void write_formatted_report(struct writer *writer, const struct analysis *analysis)
{
	const struct settings *settings = analysis->settings;
	CLEANUP(pool_deinit) struct pool notes = { 0 };
	const struct format_style style = {
		.percent_limit = settings->percent_limit,
		.counts_samples = settings->columns.samples,
		.sort_given = settings->columns.sort || settings->columns.fields,
		.damaged = scan_is_damaged(&analysis->scan),
		.stable_names = settings->symbols.stable_names,
		.notes = &notes,
		.filters = &settings->filters_given,
	};

	collect_notes(analysis, &notes);
	formats[format_of(settings)].write(writer, &analysis->profile, &style);
}
