/* The options that shape an annotation. */
#include "annotate.h"

#include "console/destination.h"
#include "option.h"

static struct error *parse_syntax(void *target, const char *text)
{
	static const char *const words[] = { [SYNTAX_ATT] = "att", [SYNTAX_INTEL] = "intel", NULL };
	int index;

	TRY(parse_word(text, words, &index));
	*(enum asm_syntax *)target = index;
	return NULL;
}

static struct error *parse_percent_type(void *target, const char *text)
{
	static const char *const words[] = { "local-period", "local-hits", "global-period",
					     "global-hits", NULL };
	struct annotation_style *style = target;
	int index;

	TRY(parse_word(text, words, &index));
	style->percent_of_profile = string_starts_with(words[index], "global");
	style->percent_of_samples = string_ends_with(words[index], "hits");
	return NULL;
}

static struct error *parse_mapping(void *target, const char *text)
{
	if (!strchr(text, '=') || *text == '=')
		return error_new("'%s' is not OLD=NEW", text);
	vector_push((string_vector *)target, text);
	return NULL;
}

const struct option_group annotation_options = {
	"Annotation",
	(const struct option_spec[]){
		{ "disassembler-style", 'M', "SYNTAX",
		  "the syntax for x86-64: att (default) or intel", parse_syntax,
		  SETTING(annotation.syntax), ROLE_ANNOTATION },
		{ "asm-raw", 0, NULL, "show the bytes of each instruction", parse_bool,
		  SETTING(annotation_style.raw_bytes), ROLE_ANNOTATION },
		{ "source", 0, NULL, "interleave source lines (default; see --no-source)",
		  parse_bool, SETTING(annotation.source), ROLE_ANNOTATION },
		{ "source-map", 0, "OLD=NEW", "sources built in folder OLD are now in NEW",
		  parse_mapping, SETTING(annotation.paths.mappings), ROLE_ANNOTATION },
		{ "prefix", 0, "DIR", "look for other sources under DIR", parse_string,
		  SETTING(annotation.paths.prefix), ROLE_ANNOTATION },
		{ "prefix-strip", 0, "N", "with --prefix, first drop N folders from each path",
		  parse_u32, SETTING(annotation.paths.prefix_strip), ROLE_ANNOTATION },
		{ "percent-type", 0, "TYPE",
		  "local-period (default), local-hits, global-period or global-hits",
		  parse_percent_type, SETTING(annotation_style), ROLE_ANNOTATION },
		{ 0 },
	},
};

struct error *check_annotation_options(const struct settings *settings)
{
	if (settings->annotation.paths.prefix_strip && !settings->annotation.paths.prefix)
		return error_new("--prefix-strip needs --prefix");
	return NULL;
}

struct annotation_style annotation_style_for(const struct settings *settings)
{
	struct annotation_style style = settings->annotation_style;

	style.format = settings->columns.period	   ? COST_PERIOD
		       : settings->columns.samples ? COST_SAMPLES
						   : COST_PERCENT;
	style.full_paths = settings->full_source_paths || settings->verbose;
	style.quiet = settings->quiet;
	style.colour = wants_colour(settings);
	return style;
}
