#include "format.h"

static const struct format_traits formats[] = {
	[FORMAT_TEXT] = { "text" },
	[FORMAT_JSON] = { "json", { ".json" }, write_json },
	[FORMAT_CSV] = { "csv", { ".csv" }, write_csv },
	[FORMAT_FOLDED] = { "folded", { ".folded" }, write_folded, STACKS_OF_KEYS },
	[FORMAT_PPROF] = { "pprof", { ".pprof", ".pb.gz" }, write_pprof, STACKS_OF_ADDRESSES },
	[FORMAT_HTML] = { "html", { ".html", ".htm" }, write_html, STACKS_OF_KEYS_BY_THREAD },
	[FORMAT_MARKDOWN] = { "markdown", { ".md" } },
};

const struct format_traits *format_traits(enum format format)
{
	return &formats[format];
}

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

struct error *check_output_name(const struct settings *settings)
{
	if (!settings->format && settings->output && string_ends_with(settings->output, ".svg"))
		return error_new("there is no SVG format; for a flame graph, name an .html file");
	return NULL;
}
