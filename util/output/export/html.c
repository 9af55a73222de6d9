#include "output/export/html.h"

#include "output/export/formats.h"
#include "output/json_text.h"
#include "profile/calls/stack_tree.h"
#include "profile/diff/event_labels.h"
#include "profile/scan/event_facts.h"

#define ITEMS_PER_PIECE 16384
#define NUMBER_BASE 32

extern const char html_markup[], html_style[], html_script[];

/* JSON has `<` only in strings. Without it, no name can end the element that holds the data. */
static void add_inert(struct text *out, const struct text *json)
{
	for (const char *at = json->items, *end = at + json->count; at < end; at++) {
		const char *bracket = memchr(at, '<', end - at) ?: end;

		text_append(out, at, bracket - at);
		text_add(out, bracket < end ? "\\u003c" : "");
		at = bracket;
	}
}

/* The page up to where the data of the first run goes. */
static void add_page_start(struct text *out, const char *title, const struct pool *notes,
			   bool shows_samples)
{
	CLEANUP(text_deinit) struct text json = { 0 };

	text_printf(out, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
		    html_markup, html_style);
	text_add_char(&json, '{');
	json_add_string_member(&json, "title", title);
	json_add_pool_member(&json, "notes", notes);
	json_add_bool_member(&json, "shows_samples", shows_samples);
	text_add(&json, ",\"titles\":{");
	for (const struct key *const *key = all_keys; *key; key++)
		json_add_string_member(&json, (*key)->name, (*key)->title);
	text_add(&json, "},\n\"runs\":[");
	add_inert(out, &json);
}

static void add_page_end(struct text *out, const struct text *diff)
{
	text_add(out, diff ? "],\n\"diff\":" : "]");
	if (diff)
		add_inert(out, diff);
	text_printf(out, "}</script>\n<script>\n%s</script>\n</html>\n", html_script);
}

static string_vector add_keys(struct text *out, const struct profile *profile, bool of_code)
{
	string_vector keys = { 0 };

	json_begin_array(out, of_code ? "code_keys" : "context_keys");
	vector_for_each(column, &profile->options.columns->shown) {
		if (!column->key || column->key->of_code != of_code)
			continue;
		json_add_item(out, column->key->name);
		vector_push(&keys, column->key->name);
	}
	text_add_char(out, ']');
	return keys;
}

/* With `keys`, the values are made the same in every run. */
static void add_labels(struct text *out, const char *name, const struct labels *labels,
		       const char *const *keys)
{
	json_begin_array(out, name);
	for (u32 rank = 0; rank < labels_count(labels); rank++) {
		const struct pool_entry label = label_at(labels, rank);
		size_t index = 0;

		json_add_comma(out);
		text_add_char(out, '[');
		label_for_each(value, label)
		{
			json_add_comma(out);
			text_add_char(out, '"');

			const size_t start = out->count;
			if (keys)
				text_add_stable_value(out, keys[index++], value);
			else
				text_add(out, value);
			json_finish_string(out, start);
		}
		text_add_char(out, ']');
	}
	text_add_char(out, ']');
}

static void add_events(struct text *out, const struct profile *profile)
{
	const struct scan *scan = profile->namer->scan;
	CLEANUP(event_labels_deinit) struct event_labels labels;
	string_vector names = { 0 };

	vector_for_each(event, &scan->events)
		vector_push(&names, (*event)->name);
	event_labels_init(&labels, &names);
	vector_deinit(&names);

	json_begin_array(out, "events");
	for (u32 event = 0; event < scan->events.count; event++) {
		json_begin_object(out);
		json_add_string_member(out, "name", labels.items[event].name);
		json_add_string_member(out, "counts", labels.items[event].counts);
		json_add_string_member(out, "unit", scan_event_unit(scan, event));
		json_add_number_member(out, "total", profile_total(profile, event).period);
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

struct run_job {
	const struct profile *profile;
	struct stack_tree tree;
	bool is_new, is_compared;
	size_t node_pieces, stack_pieces;
};

static void add_run_start(struct text *out, const struct run_job *job)
{
	CLEANUP(text_deinit) struct text json = { 0 };

	text_printf(&json, "\n{\"side\":%d", job->is_new);
	add_events(&json, job->profile);

	string_vector code = add_keys(&json, job->profile, true);
	string_vector context = add_keys(&json, job->profile, false);
	add_labels(&json, "frames", &job->tree.frames, job->is_compared ? code.items : NULL);
	add_labels(&json, "contexts", &job->tree.contexts, job->is_compared ? context.items : NULL);
	add_labels(&json, "threads", &job->tree.threads, job->is_compared ? &key_pid.name : NULL);
	vector_deinit(&code);
	vector_deinit(&context);
	add_inert(out, &json);
}

/*
 * A browser reads a string far faster than an array of millions of numbers. So each number is a run
 * of base64 digits, as in a source map: five bits each, lowest first, and a sixth if more follow.
 */
static void add_number(struct text *out, u64 number)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (; number >= NUMBER_BASE; number /= NUMBER_BASE)
		text_add_char(out, digits[NUMBER_BASE + number % NUMBER_BASE]);
	text_add_char(out, digits[number]);
}

/* Two numbers for each node: how far back its parent is, and its frame. */
static void add_nodes(struct text *out, const struct stack_tree *tree, size_t first)
{
	const size_t end = MIN(first + ITEMS_PER_PIECE, tree->nodes.count);

	text_add(out, first ? "" : ",\n\"nodes\":\"");
	for (size_t id = first; id < end; id++) {
		add_number(out, id - tree->nodes.items[id].parent);
		add_number(out, tree->nodes.items[id].frame);
	}
}

static void add_stacks(struct text *out, const struct stack_tree *tree, size_t first)
{
	const size_t end = MIN(first + ITEMS_PER_PIECE, tree->stacks.count);

	text_add(out, first ? "" : "\",\n\"stacks\":\"");
	for (size_t id = first; id < end; id++) {
		const struct tree_stack *stack = &tree->stacks.items[id];

		add_number(out, stack->event);
		add_number(out, stack->context);
		add_number(out, stack->thread);
		add_number(out, stack->node);
		add_number(out, stack->cost.samples);
		add_number(out, stack->cost.period);
	}
	text_add(out, end < first + ITEMS_PER_PIECE ? "\"}" : "");
}

static void make_piece(void *context, size_t piece, unsigned worker UNUSED, struct text *out)
{
	const struct run_job *job = context;

	if (!piece--)
		add_run_start(out, job);
	else if (piece < job->node_pieces)
		add_nodes(out, &job->tree, piece * ITEMS_PER_PIECE);
	else
		add_stacks(out, &job->tree, (piece - job->node_pieces) * ITEMS_PER_PIECE);
}

/* Returns the number of pieces. */
static size_t plan_run(struct run_job *job, double percent_limit)
{
	const struct stack_tree_request request = { .by_thread = true,
						    .percent_limit = percent_limit };

	stack_tree_init(&job->tree, job->profile, &request);
	job->node_pieces = howmany(job->tree.nodes.count, ITEMS_PER_PIECE);
	job->stack_pieces = job->tree.stacks.count / ITEMS_PER_PIECE + 1;
	return 1 + job->node_pieces + job->stack_pieces;
}

void html_add_run(struct text *out, const struct profile *profile, bool is_new)
{
	struct run_job job = { .profile = profile, .is_new = is_new, .is_compared = true };
	const size_t pieces = plan_run(&job, 0);

	json_add_comma(out);
	for (size_t piece = 0; piece < pieces; piece++)
		make_piece(&job, piece, 0, out);
	stack_tree_deinit(&job.tree);
}

void write_html(struct writer *writer, const struct profile *profile,
		const struct format_style *style)
{
	struct run_job job = { .profile = profile, .is_new = true };
	CLEANUP(text_deinit) struct text text = { 0 }, title = { 0 };

	vector_for_each(recording, &profile->namer->scan->recordings)
		text_printf(&title, "%s%s", title.count ? ", " : "",
			    input_name(&(*recording)->input));
	vector_for_each(filter, &style->filters->entries)
		text_printf(&title, " %s", filter->bytes);
	if (style->percent_limit > 0)
		text_printf(&title, " --percent-limit=%g", style->percent_limit);
	text_add(&title, style->damaged ? " (damaged)" : "");
	add_page_start(&text, text_string(&title), style->notes, style->counts_samples);
	writer_flush(writer, &text);
	writer_add_pieces(writer, profile->options.workers, plan_run(&job, style->percent_limit),
			  make_piece, &job);
	add_page_end(&text, NULL);
	writer_flush(writer, &text);
	stack_tree_deinit(&job.tree);
}

static void add_side_title(struct text *out, const struct summary *runs, size_t count)
{
	text_add(out, runs->path);
	if (count > 1)
		text_printf(out, " and %zu more", count - 1);
}

void diff_add_html(struct text *out, const struct comparison *comparison,
		   const struct diff_style *style)
{
	const struct run_set *runs = comparison->runs;
	CLEANUP(text_deinit) struct text title = { 0 }, json = { 0 };

	add_side_title(&title, runs->all.items, runs->old_count);
	text_add(&title, " vs ");
	add_side_title(&title, runs->all.items + runs->old_count,
		       runs->all.count - runs->old_count);
	add_page_start(out, text_string(&title), &(struct pool){ 0 }, false);
	text_append(out, style->html_runs->items, style->html_runs->count);
	diff_add_json(&json, comparison, style);
	add_page_end(out, &json);
}
