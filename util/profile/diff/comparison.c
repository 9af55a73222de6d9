#include "profile/diff/comparison.h"

#include "profile/diff/comparison_checks.h"
#include "profile/diff/estimate.h"

#include <math.h>

/* One event's costs, with a line for the total and for each label, and a cell for each run. */
struct ledger {
	const struct summary_event **events; /* by run */
	double coarsest_period;
	u32_vector labels; /* by line; NO_ID for the total */
	u64_vector costs;
	u64_vector samples; /* with children, unknown and 0 */
};

static size_t add_line(struct ledger *ledger, u32 label, size_t runs)
{
	memset(vector_extend(&ledger->costs, runs), 0, runs * sizeof(u64));
	memset(vector_extend(&ledger->samples, runs), 0, runs * sizeof(u64));
	vector_push(&ledger->labels, label);
	return ledger->labels.count - 1;
}

static struct error *enter_run(const struct comparison *comparison, struct ledger *ledger,
			       size_t index, u32 *lines)
{
	const size_t runs = comparison->runs->all.count;
	const struct summary *run = &comparison->runs->all.items[index];
	const struct summary_event *event = ledger->events[index];
	const u32 *label = comparison->pairing.row_labels.items[index].items;
	const bool children = comparison->options.children;
	CLEANUP(int_map_deinit) struct int_map seen = { 0 };

	for (const struct summary_event *earlier = run->events.items; earlier < event; earlier++)
		label += earlier->rows.count;
	ledger->costs.items[index] = event->selected_period;
	for (size_t i = 0; i < event->rows.count; i++, label++) {
		const struct summary_row *row = &event->rows.items[i];
		const u64 cost = children ? row->children_period : row->period;

		if (!cost)
			continue;
		if (children &&
		    *int_map_at(&seen, hash_mix(row_sample_set(run, row), *label), i) != i)
			return error_new(
				"--children: %s has rows that pair as one and may call each other; save reports with --stable-names and the keys of the comparison",
				run->path);
		if (!lines[*label])
			lines[*label] = add_line(ledger, *label, runs);
		ledger->costs.items[lines[*label] * runs + index] += cost;
		/* --symbol-filter may pick a caller, whose callees are not among the selected. */
		ledger->costs.items[index] = MAX(ledger->costs.items[index], cost);
		ledger->samples.items[lines[*label] * runs + index] += children ? 0 : row->samples;
	}
	return NULL;
}

static struct error *ledger_fill(struct ledger *ledger, const struct comparison *comparison,
				 const struct summary_event *event)
{
	const struct run_set *runs = comparison->runs;
	AUTO_FREE u32 *lines = xcalloc(comparison->pairing.labels.entries.count, sizeof(u32));

	ledger->events = xcalloc(runs->all.count, sizeof(*ledger->events));
	add_line(ledger, NO_ID, runs->all.count);
	for (size_t run = 0; run < runs->all.count; run++) {
		ledger->events[run] = summary_event_like(&runs->all.items[run], event);
		ledger->coarsest_period =
			fmax(ledger->coarsest_period, (double)ledger->events[run]->typical_period);
		TRY(enter_run(comparison, ledger, run, lines));
	}
	return NULL;
}

static void ledger_deinit(struct ledger *ledger)
{
	free(ledger->events);
	vector_deinit(&ledger->labels);
	vector_deinit(&ledger->costs);
	vector_deinit(&ledger->samples);
}

/* A row that a saved report left out may have had anything up to its limit. */
struct side {
	struct measurements known, at_most;
};

static struct side measure_side(const struct comparison *comparison, const struct ledger *ledger,
				size_t line, bool new)
{
	const struct run_set *runs = comparison->runs;
	struct side side = { 0 };

	for (size_t run = new ? runs->old_count : 0;
	     run < (new ? runs->all.count : runs->old_count); run++) {
		const struct summary_event *event = ledger->events[run];
		const double cost = (double)ledger->costs.items[line * runs->all.count + run];
		const u64 samples = ledger->samples.items[line * runs->all.count + run];
		const double typical =
			event->samples ? (double)event->typical_period : ledger->coarsest_period;
		const double period = fmax(fmax(typical, 1), samples ? cost / (double)samples : 0);
		const double limit =
			runs->all.items[run].percent_limit / 100 * (double)event->period;

		measurements_add(&side.known, cost, period);
		measurements_add(&side.at_most, cost > 0 || !line ? cost : limit, period);
	}
	return side;
}

static double share_of(double cost, double total)
{
	return total > 0 ? 100 * cost / total : 0;
}

static void list_changes(struct comparison *comparison, struct event_comparison *event,
			 const struct ledger *ledger)
{
	const size_t runs = comparison->runs->all.count;
	const u64 *costs = arena_copy(&comparison->arena, ledger->costs.items,
				      ledger->costs.count * sizeof(u64));

	for (size_t line = 0; line < ledger->labels.count; line++) {
		const struct side old = measure_side(comparison, ledger, line, false);
		const struct side new = measure_side(comparison, ledger, line, true);
		struct change *change = vector_extend(&event->changes, 1);
		const struct change *total = event->changes.items;

		*change = (struct change){
			.values = line ? pool_string(&comparison->pairing.labels,
						     ledger->labels.items[line])
				       : NULL,
			.costs = costs + line * runs,
			.old_cost = old.known.mean,
			.new_cost = new.known.mean,
			.is_partial = old.known.mean < old.at_most.mean ||
				      new.known.mean < new.at_most.mean,
			.presence = (old.at_most.mean > 0) == (new.at_most.mean > 0)
					    ? PRESENT_IN_BOTH
				    : old.at_most.mean > 0 ? PRESENT_IN_OLD
							   : PRESENT_IN_NEW,
		};
		change->share = fmax(share_of(change->old_cost, total->old_cost),
				     share_of(change->new_cost, total->new_cost));
		change->judged = !line || change->share >= comparison->options.least_share;
		comparison->judged += change->judged;
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return COMPARE(fabs(b->new_cost - b->old_cost), fabs(a->new_cost - a->old_cost))
		       ?: COMPARE(b->new_cost, a->new_cost) ?: COMPARE(a->costs, b->costs);
}

/* Whether every new run is past the threshold from every old one, by this factor. */
static bool all_runs_grew(const struct run_set *runs, const struct change *change, double factor)
{
	u64 most_old = 0, least_new = UINT64_MAX;

	for (size_t run = 0; run < runs->old_count; run++)
		most_old = MAX(most_old, change->costs[run]);
	for (size_t run = runs->old_count; run < runs->all.count; run++)
		least_new = MIN(least_new, change->costs[run]);
	return (double)least_new > factor * (double)most_old;
}

/* One very slow run widens the spread so far that nothing can fail. */
static void note_hidden_growth(struct comparison *comparison, const struct event_comparison *event)
{
	if (comparison->options.gated && comparison->runs->all.count > 2 && !comparison->failed &&
	    all_runs_grew(comparison->runs, event->changes.items,
			  1 + comparison->options.threshold / 100))
		pool_printf(
			&comparison->notes,
			"every new run is past the threshold in '%s', but the runs vary too much, or have too few samples, to fail the gate; record them again, for longer",
			event->name);
}

static void judge_changes(struct comparison *comparison, struct event_comparison *event,
			  const struct ledger *ledger, struct margins margins)
{
	const struct comparison_options *options = &comparison->options;

	for (size_t line = 0; line < event->changes.count; line++) {
		const struct side old = measure_side(comparison, ledger, line, false);
		const struct side new = measure_side(comparison, ledger, line, true);
		struct change *change = &event->changes.items[line];

		change->least = least_ratio(&new.known, &old.at_most, margins);
		change->most = 1 / least_ratio(&old.known, &new.at_most, margins);
		if (options->gated && change->judged &&
		    change->least > 1 + options->threshold / 100)
			change->verdict = VERDICT_FAILED;
		else if (change->least > 1 || change->most < 1)
			change->verdict = change->least > 1 ? VERDICT_GREW : VERDICT_SHRANK;
		comparison->failed += change->verdict == VERDICT_FAILED;
	}
	qsort(event->changes.items + 1, event->changes.count - 1, sizeof(struct change),
	      compare_changes);
}

static bool is_compared(const struct run_set *runs, const struct summary_event *event)
{
	bool sampled = false;

	if (run_without_event(runs, event))
		return false;
	vector_for_each(run, &runs->all)
		sampled |= summary_event_like(run, event)->samples;
	return sampled;
}

static bool run_has_cost(const struct comparison *comparison, size_t run)
{
	vector_for_each(event, &comparison->events)
		if (event->changes.items->costs[run])
			return true;
	return false;
}

/* A run whose code has a new name, and so escapes a filter, would pass for a saving. */
static struct error *check_filters_leave_samples(struct comparison *comparison)
{
	const struct run_set *runs = comparison->runs;
	const struct summary *emptied = NULL;
	bool any_cost = false;

	for (size_t run = 0; run < runs->all.count; run++) {
		if (run_has_cost(comparison, run))
			any_cost = true;
		else if (run >= runs->old_count)
			emptied = &runs->all.items[run];
	}
	if (!any_cost)
		return error_new("the filters leave no sample to compare");
	if (!emptied || !emptied->filters.entries.count)
		return NULL;

	AUTO_FREE char *doubt = xasprintf(
		"the filters leave no sample of %s; has something been renamed?", emptied->path);
	if (comparison->options.gated)
		return error_new("no verdict: %s", doubt);
	pool_intern(&comparison->notes, doubt);
	return NULL;
}

static struct error *compare_events(struct comparison *comparison, struct ledger *ledgers)
{
	const struct run_set *runs = comparison->runs;

	vector_for_each(event, &runs->all.items[0].events) {
		struct ledger *ledger = &ledgers[comparison->events.count];

		if (!is_compared(runs, event))
			continue;
		TRY(ledger_fill(ledger, comparison, event));
		vector_push(&comparison->events,
			    (struct event_comparison){ .name = event->name, .unit = event->unit });
		list_changes(comparison, &vector_last(&comparison->events), ledger);
	}
	TRY(check_filters_leave_samples(comparison));

	/* Bonferroni: the risk is shared out among all that is judged. */
	const double risk = (1 - comparison->options.confidence / 100) / (double)comparison->judged;
	const struct margins margins = margins_for(risk, runs->all.count);
	for (size_t i = 0; i < comparison->events.count; i++)
		judge_changes(comparison, &comparison->events.items[i], &ledgers[i], margins);
	vector_for_each(event, &comparison->events)
		note_hidden_growth(comparison, event);
	return NULL;
}

struct error *comparison_init(struct comparison *comparison, const struct run_set *runs,
			      const char *sort, const struct comparison_options *options)
{
	const size_t event_count = runs->all.items[0].events.count;

	*comparison = (struct comparison){ .options = *options, .runs = runs };
	TRY(comparison_check_runs(comparison, sort));
	pairing_init(&comparison->pairing, runs, &comparison->keys);
	vector_for_each(renaming, &comparison->pairing.renamings)
		pool_printf(&comparison->notes, "the %s '%s' is taken to be '%s'",
			    comparison->keys.items[renaming->key], renaming->old_name,
			    renaming->new_name);

	AUTO_FREE struct ledger *ledgers = xcalloc(event_count, sizeof(*ledgers));
	struct error *error = compare_events(comparison, ledgers);
	for (size_t i = 0; i < event_count; i++)
		ledger_deinit(&ledgers[i]);
	return error;
}

void comparison_deinit(struct comparison *comparison)
{
	vector_for_each(event, &comparison->events)
		vector_deinit(&event->changes);
	vector_deinit(&comparison->events);
	vector_deinit(&comparison->keys);
	pairing_deinit(&comparison->pairing);
	pool_deinit(&comparison->notes);
	arena_deinit(&comparison->arena);
}
