#include "browse.h"

#include "analysis/notes.h"
#include "options/annotate.h"
#include "settings/format.h"

#include "base/clock.h"
#include "output/browser/browser.h"

#define LARGE_INPUT (32 * MiB)

static const char *printing_option_given(const struct settings *settings)
{
	if (settings->output || format_of(settings) != FORMAT_TEXT)
		return "--output or --format";
	if (inspection_is_requested(&settings->inspect))
		return "an option about the recording itself, such as --header or --stats";
	if (settings->separator)
		return "--field-separator";
	if (settings->hierarchy)
		return "--hierarchy";
	if (settings->total_cycles)
		return "--total-cycles";
	if (settings->graph.mode == GRAPH_FLAT || settings->graph.mode == GRAPH_FOLDED)
		return "flat or folded call graphs";
	return NULL;
}

struct error *check_browser_options(const struct settings *settings)
{
	const char *option = printing_option_given(settings);

	if (settings->browser && option)
		return error_new("--tui cannot go with %s", option);
	if (!settings->browser && option_given(settings, ROLE_ANNOTATION))
		return error_new("--%s shapes annotations; add --tui, or use `" PROGRAM
				 " annotate`",
				 option_given(settings, ROLE_ANNOTATION));
	return check_annotation_options(settings);
}

/* The browser goes on using one analysis while the next is made. */
struct browsing {
	struct settings *settings;
	struct stopwatch *watch;
	struct analysis analyses[2];
	struct analysis *current;
	struct pool damage, notes;
	struct browser_options options;
};

static bool can_read_again(const struct analysis *analysis)
{
	vector_for_each(path, &analysis->settings->inputs)
		if (string_equal(*path, "-"))
			return false;
	vector_for_each(recording, &analysis->scan.recordings)
		if (!input_size(&(*recording)->input))
			return false;
	return true;
}

/* Telling threads apart can double the time to the first screen, so a large file waits for it. */
static bool counts_threads(const struct analysis *analysis)
{
	u64 size = 0;

	vector_for_each(recording, &analysis->scan.recordings)
		size += input_size(&(*recording)->input);
	return size < LARGE_INPUT || !can_read_again(analysis);
}

static struct error *check_unchanged(const struct scan *before, const struct scan *now)
{
	for (size_t i = 0; i < now->recordings.count; i++) {
		const struct input *a = &before->recordings.items[i]->input;
		const struct input *b = &now->recordings.items[i]->input;

		if (input_size(a) != input_size(b) || timespec_compare(a->modified, b->modified))
			return error_new("%s has changed", input_name(a));
	}
	return NULL;
}

static struct error *read_into(struct browsing *browsing, struct analysis *analysis)
{
	struct settings *settings = browsing->settings;

	TRY(analysis_open(analysis, settings, &settings->inputs, browsing->watch));
	if (browsing->current)
		TRY(check_unchanged(&browsing->current->scan, &analysis->scan));
	TRY(analysis_plan(analysis));

	struct key_needs counted = browser_needs(browsing->current || counts_threads(analysis));
	const struct key_needs own = profile_needs(&analysis->options);

	TRY(analysis_build(analysis, counted));
	key_needs_add(&counted, &own);
	browsing->current = analysis;
	browsing->options.profile = &analysis->profile;
	browsing->options.columns = analysis->request;
	browsing->options.counted = counted;
	return NULL;
}

static struct error *read_again(void *context, const char *sort, bool children)
{
	struct browsing *browsing = context;
	struct settings *settings = browsing->settings;
	struct analysis *spare = &browsing->analyses[browsing->current == browsing->analyses];
	const bool quiet = settings->quiet;

	analysis_deinit(spare);
	settings->columns.sort = pool_intern(&settings->strings, sort);
	settings->columns.fields = NULL;
	settings->children = children ? CHOICE_YES : CHOICE_NO;
	settings->quiet = true; /* progress would spoil the screen */

	struct error *error = read_into(browsing, spare);
	settings->quiet = quiet;
	return error;
}

static struct error *browse(struct terminal *terminal, struct browsing *browsing)
{
	TRY(read_into(browsing, browsing->analyses));
	if (can_read_again(browsing->current))
		browsing->options.read_again = read_again;
	collect_damage(&browsing->current->scan, &browsing->damage);
	if (!browsing->settings->quiet)
		collect_notes(browsing->current, &browsing->notes);
	return browser_run(terminal, &browsing->options);
}

static void browsing_deinit(struct browsing *browsing)
{
	for (size_t i = 0; i < ARRAY_SIZE(browsing->analyses); i++)
		analysis_abandon(&browsing->analyses[i]);
	pool_deinit(&browsing->damage);
	pool_deinit(&browsing->notes);
}

enum status run_browser(struct settings *settings, struct page_style style, struct stopwatch *watch)
{
	struct terminal *terminal = NULL;
	CLEANUP(browsing_deinit)
	struct browsing browsing = { .settings = settings, .watch = watch };

	settings->annotation.workers = settings->workers;
	browsing.options = (struct browser_options){
		.table = style,
		.annotation = &settings->annotation,
		.annotation_style = annotation_style_for(settings),
		.damage = &browsing.damage,
		.notes = &browsing.notes,
		.context = &browsing,
	};

	/* The terminal comes first, since a pipe cannot be read twice. */
	struct error *error =
		error_within(terminal_create(&terminal), "--tui") ?: browse(terminal, &browsing);
	terminal_destroy(terminal);
	return error ? fail_after_damage(&browsing.analyses[0].scan, error)
		     : report_notes(browsing.current);
}
