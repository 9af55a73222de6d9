/* The options for children and call graphs. */
#include "option.h"

#include <ctype.h>

static const char *const modes[] = { "graph", "flat", "fractal", "folded", "none", NULL };
static const char *const orders[] = { "caller", "callee", NULL };
static const char *const keys[] = {
	[STEP_FUNCTION] = "function", [STEP_ADDRESS] = "address", [STEP_SRCLINE] = "srcline", NULL
};
static const char *const values[] = {
	[GRAPH_PERCENT] = "percent", [GRAPH_PERIOD] = "period", [GRAPH_COUNT] = "count", NULL
};

struct error *parse_graph_mode(void *target, const char *text)
{
	static const enum graph_mode meanings[] = { GRAPH_ABSOLUTE, GRAPH_FLAT, GRAPH_FRACTAL,
						    GRAPH_FOLDED, GRAPH_NONE };
	int index;

	TRY(parse_word(text, modes, &index));
	*(enum graph_mode *)target = meanings[index];
	return NULL;
}

struct error *parse_graph_order(void *target, const char *text)
{
	int index;

	TRY(parse_word(text, orders, &index));
	*(enum choice *)target = index ? CHOICE_NO : CHOICE_YES;
	return NULL;
}

struct error *parse_step_key(void *target, const char *text)
{
	int index;

	TRY(parse_word(text, keys, &index));
	*(enum step_key *)target = index;
	return NULL;
}

static struct error *parse_graph_word(struct settings *settings, const char *word)
{
	if (word_index(word, modes) >= 0)
		return parse_graph_mode(&settings->graph.mode, word);
	if (word_index(word, orders) >= 0)
		return parse_graph_order(&settings->callers_first, word);
	if (word_index(word, keys) >= 0)
		return parse_step_key(&settings->step_key, word);

	if (word_index(word, (const char *const[]){ "branch", NULL }) >= 0) {
		settings->stacks.with_branches = true;
		return NULL;
	}

	const int value = word_index(word, values);
	if (value < 0)
		return error_new(
			"'%s' is not a mode, order, key or value of call graphs; see --help", word);
	settings->graph.value = value;
	return NULL;
}

static struct error *parse_call_graph(void *target, const char *text)
{
	struct settings *settings = target;
	AUTO_FREE char *copy = xstrdup(!text ? "none" : *text ? text : "graph,0.5,caller");
	bool has_threshold = false;
	char *rest;

	settings->graph_requested = true;
	for (char *word = strtok_r(copy, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
		if (!isdigit((u8)*word) && *word != '.') {
			TRY(parse_graph_word(settings, word));
			continue;
		}
		TRY(has_threshold ? parse_u32(&settings->graph.limit, word)
				  : parse_percent(&settings->graph.threshold, word));
		has_threshold = true;
	}
	return NULL;
}

const struct option_group graph_options = {
	"Call graphs",
	(const struct option_spec[]){
		{ "children", 0, NULL, "credit callers with their callees (default with stacks)",
		  parse_choice, SETTING(children) },
		{ "call-graph", 'g', "[STYLE]",
		  "any of graph|fractal|flat|folded|none, THRESHOLD, LIMIT, caller|callee, function|address|srcline, percent|period|count and branch, separated by commas",
		  parse_call_graph, WHOLE_SETTINGS },
		{ "inverted", 'G', NULL, "start graphs from the callers", parse_choice,
		  SETTING(callers_first), ROLE_GRAPH },
		{ "inline", 0, NULL, "show inlined functions as frames (default; see --no-inline)",
		  parse_bool, SETTING(inline_frames) },
		{ "max-stack", 0, "N", "keep only the N innermost frames", parse_u32,
		  SETTING(stacks.max_depth), ROLE_FILTER },
		{ "ignore-callees", 0, "REGEX",
		  "charge all that a matching function calls to that function", parse_pattern,
		  SETTING(ignore_callees), ROLE_FILTER },
		{ "parent", 'p', "REGEX", "add the key `parent`: the first frame that matches",
		  parse_pattern, SETTING(parent) },
		{ "exclude-other", 'x', NULL, "only samples with a frame that matches --parent",
		  parse_bool, SETTING(row_filter.needs_parent), ROLE_FILTER },
		{ "show-ref-call-graph", 0, NULL,
		  "give a sample without a stack the last stack of its thread", parse_bool,
		  SETTING(stacks.borrow_stacks) },
		{ "stitch-lbr", 0, NULL, "extend LBR stacks from the thread's previous sample",
		  parse_bool, SETTING(stacks.stitch_lbr) },
		{ 0 },
	},
	ROLE_TABLE,
};
