#include "profile/diff/comparison_checks.h"

#include "profile/scan/event_facts.h"
#include "symbols/names/stable_name.h"

#define TOLERABLE_LOSS 5.0 /* percent of the samples */
#define FEWEST_TELLING_RUNS 6

const struct summary *run_without_event(const struct run_set *runs,
					const struct summary_event *event)
{
	vector_for_each(run, &runs->all)
		if (!summary_event_like(run, event))
			return run;
	return NULL;
}

static const char *joined(struct text *out, const struct pool *strings)
{
	vector_for_each(string, &strings->entries)
		text_printf(out, "%s%s", out->count ? " " : "", string->bytes);
	return out->count ? text_string(out) : "none";
}

static struct error *find_keys(struct comparison *comparison, const char *sort)
{
	const struct run_set *runs = comparison->runs;
	AUTO_FREE char *copy = xstrdup(sort);
	CLEANUP(pool_deinit) struct pool taken = { 0 };
	char *rest;

	for (const char *word = strtok_r(copy, KEY_SEPARATORS, &rest); word;
	     word = strtok_r(NULL, KEY_SEPARATORS, &rest)) {
		vector_for_each(run, &runs->all) {
			const u32 place = summary_find_key(run, word);

			if (place == NO_ID)
				return error_new("%s has no key '%s' to compare by", run->path,
						 word);
			word = run->keys.items[place];
		}
		if (pool_add(&taken, word, strlen(word)) == comparison->keys.count)
			vector_push(&comparison->keys, word);
	}
	return comparison->keys.count ? NULL : error_new("--sort names no key");
}

static bool same_strings(const struct pool *a, const struct pool *b)
{
	vector_for_each(string, &a->entries)
		if (pool_find(b, string->bytes, string->length) == NO_ID)
			return false;
	return a->entries.count == b->entries.count;
}

static bool any_starts_with(const string_vector *keys, const char *start)
{
	vector_for_each(key, keys)
		if (string_starts_with(*key, start))
			return true;
	return false;
}

static bool any_is_of_tracepoint(const string_vector *keys)
{
	vector_for_each(key, keys)
		if (!key_named(*key) || string_equal(*key, "trace"))
			return true;
	return false;
}

/* An option that only one of the two had, and that changes what is compared; or NULL. */
static const char *unlike_option(const struct comparison *comparison, const struct summary *a,
				 const struct summary *b)
{
	const string_vector *keys = &comparison->keys;

	if (comparison->options.children && a->inline_frames != b->inline_frames)
		return "--no-inline";
	if (any_starts_with(keys, "src") && a->full_source_paths != b->full_source_paths)
		return "--full-source-path";
	if (any_starts_with(keys, "dso") && a->full_dso_paths != b->full_dso_paths)
		return "--verbose";
	if (any_starts_with(keys, "sym") && a->demangled != b->demangled)
		return "--no-demangle";
	return any_is_of_tracepoint(keys) && a->raw_trace != b->raw_trace ? "--raw-trace" : NULL;
}

/* Each of these would pass for a change in the program. */
static struct error *check_made_alike(const struct comparison *comparison,
				      const struct summary *run)
{
	const struct summary *first = comparison->runs->all.items;

	if (run->recordings != first->recordings)
		return error_new(
			"%s is the sum of %zu recordings, and %s of %zu; save a report for each",
			first->path, first->recordings, run->path, run->recordings);

	const char *option = unlike_option(comparison, first, run);
	return option ? error_new("only one of %s and %s was made with %s", first->path, run->path,
				  option)
		      : NULL;
}

/* Branches and weights are those of the samples, so they grow with the rate of sampling. */
static struct error *check_counted_alike(const struct summary *first,
					 const struct summary_event *twin,
					 const struct summary *run,
					 const struct summary_event *event)
{
	const bool knows_rates = (twin->frequency || twin->fixed_period) &&
				 (event->frequency || event->fixed_period);

	if (!string_equal(twin->unit, event->unit))
		return error_new(
			"%s counts %s, but %s counts %s; give each the same -b, --no-branch-stack or --mem-mode",
			first->path, twin->unit, run->path, event->unit);
	if (twin->modes && event->modes && !string_equal(twin->modes, event->modes))
		return error_new(
			"%s counts '%s' in %s code, but %s in %s code; record each with the same --all-user or --all-kernel",
			first->path, twin->name, twin->modes, run->path, event->modes);
	if (!unit_sums_periods(event->unit) && knows_rates &&
	    (twin->frequency != event->frequency || twin->fixed_period != event->fixed_period))
		return error_new(
			"%s and %s were sampled at different rates, so their %s cannot be compared; record each with the same -c or -F",
			first->path, run->path, event->unit);
	return NULL;
}

/* Callers that only one method finds would look new. */
static struct error *check_stacks_alike(const struct summary *first, const struct summary *run)
{
	vector_for_each(event, &run->events) {
		const struct summary_event *twin = summary_event_like(first, event);

		if (twin && twin->samples && event->samples && twin->stacks && event->stacks &&
		    !string_equal(twin->stacks, event->stacks))
			return error_new(
				"--children: the stacks of '%s' are %s in %s, but %s in %s; record each with the same --call-graph",
				event->name, twin->stacks, first->path, event->stacks, run->path);
	}
	return NULL;
}

static bool filters_functions(const struct summary *run)
{
	vector_for_each(filter, &run->filters.entries)
		if (string_starts_with(filter->bytes, "--symbol"))
			return true;
	return false;
}

/* It may be from a version that told more names apart. */
static bool has_stable_names(const struct summary *run)
{
	const u32 place = summary_find_key(run, key_symbol.name);
	CLEANUP(text_deinit) struct text stable = { 0 };

	vector_for_each(event, &run->events) {
		for (size_t i = 0; place != NO_ID && i < event->rows.count; i++) {
			const char *name = nth_value(event->rows.items[i].values, place);

			stable.count = 0;
			text_add_stable_value(&stable, run->keys.items[place], name);
			if (!string_equal(text_string(&stable), name) &&
			    !string_equal(text_string(&stable), STABLE_UNNAMED))
				return false;
		}
	}
	return run->stable_names;
}

/* What a saved report has left out may be part of a row that it has. */
static struct error *check_rows_whole(const struct comparison *comparison,
				      const struct summary *run)
{
	const size_t keys = run->keys.count - any_starts_with(&run->keys, key_ipc_lbr.name);

	if (!run->stable_names && filters_functions(run))
		return error_new(
			"the filter of %s may have missed clones of its functions; save it with --stable-names",
			run->path);
	if (run->percent_limit <= 0)
		return NULL;
	if (!has_stable_names(run) || keys != comparison->keys.count)
		return error_new(
			"%s lacks the rows below its --percent-limit, which may be parts of those to compare; save it with --stable-names and the keys of the comparison",
			run->path);
	vector_for_each(key, &run->keys)
		if (key_names_thread(*key))
			return error_new(
				"%s lacks the threads below its --percent-limit, and threads are compared by name; save it with the key comm",
				run->path);
	return NULL;
}

static struct error *check_alike(struct comparison *comparison, const struct summary *run)
{
	const struct summary *first = comparison->runs->all.items;
	CLEANUP(text_deinit) struct text own = { 0 }, other = { 0 };

	if (!same_strings(&first->filters, &run->filters))
		return error_new("the filters differ: %s has %s, and %s has %s", first->path,
				 joined(&other, &first->filters), run->path,
				 joined(&own, &run->filters));
	vector_for_each(event, &run->events) {
		const struct summary_event *twin = summary_event_like(first, event);

		if (twin)
			TRY(check_counted_alike(first, twin, run, event));
	}
	TRY(check_made_alike(comparison, run));
	if (comparison->options.children && !run->children)
		return error_new(
			"--children: %s has no costs of children; record with -g, and save without --no-children",
			run->path);
	if (comparison->options.children)
		TRY(check_stacks_alike(first, run));
	TRY(check_rows_whole(comparison, run));
	if (run->cpu && first->cpu && !string_equal(run->cpu, first->cpu))
		pool_printf(
			&comparison->notes,
			"the runs are from different processors, '%s' and '%s', which may account for any change",
			first->cpu, run->cpu);
	return NULL;
}

/* What is missing from a run would pass for a saving. */
static struct error *check_whole(struct comparison *comparison, const struct summary *run)
{
	if (run->damaged && comparison->options.gated)
		return error_new("no verdict: part of the recording behind %s could not be read",
				 run->path);
	if (run->damaged)
		pool_printf(&comparison->notes,
			    "the costs of %s are incomplete: its recording is damaged", run->path);
	vector_for_each(event, &run->events) {
		const double lost = (double)event->lost_samples;
		const double share =
			lost > 0 ? 100 * lost / (lost + (double)event->recorded_samples) : 0;

		if (share <= TOLERABLE_LOSS)
			continue;
		if (comparison->options.gated)
			return error_new(
				"no verdict: %s lost %.1f%% of its samples of '%s'; record it again with a larger buffer (-m) or a lower frequency (-F)",
				run->path, share, event->name);
		pool_printf(
			&comparison->notes,
			"the costs of '%s' in %s are about %.0f%% too low, and the intervals do not allow for it",
			event->name, run->path, share);
	}
	return NULL;
}

static struct error *check_events(struct comparison *comparison)
{
	const struct summary *owner = NULL, *stranger = NULL;
	const char *missing = NULL;
	bool any_common = false;

	vector_for_each(run, &comparison->runs->all) {
		vector_for_each(event, &run->events) {
			const struct summary *lacking = run_without_event(comparison->runs, event);

			any_common |= event->samples && !lacking;
			if (!event->samples || !lacking)
				continue;
			pool_printf(&comparison->notes, "'%s' is not compared: %s does not have it",
				    event->name, lacking->path);
			if (!missing) {
				missing = event->name;
				owner = run;
				stranger = lacking;
			}
		}
	}
	if (any_common)
		return NULL;
	if (!missing)
		return error_new("no sample is left to compare");
	return error_new("the runs have no event in common: %s has '%s', but %s has '%s'",
			 owner->path, missing, stranger->path,
			 stranger->events.count ? stranger->events.items[0].name : "");
}

struct error *comparison_check_runs(struct comparison *comparison, const char *sort)
{
	const size_t count = comparison->runs->all.count;

	TRY(find_keys(comparison, sort));
	TRY(check_events(comparison));
	vector_for_each(run, &comparison->runs->all) {
		TRY(check_alike(comparison, run));
		TRY(check_whole(comparison, run));
		vector_for_each(note, &run->notes.entries)
			pool_printf(&comparison->notes, "%s: %s", run->path, note->bytes);
	}
	if (comparison->options.gated && count == 2)
		pool_printf(
			&comparison->notes,
			"with one run a side the gate allows for sampling error only, and a busy machine can fail it; give four a side");
	else if (comparison->options.gated && count < FEWEST_TELLING_RUNS)
		pool_printf(
			&comparison->notes,
			"%zu runs say little about their spread, so only a large change can fail the gate; give four a side",
			count);
	return NULL;
}
