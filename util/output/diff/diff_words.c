#include "output/diff/diff_words.h"

#include "base/escape.h"
#include "profile/scan/event_facts.h"

#include <math.h>

static void add_cost(struct text *out, double cost, const char *unit, bool is_partial)
{
	static const char *const times[] = { " ns", " us", " ms", " s", NULL };
	static const char *const counts[] = { "", " K", " M", " G", " T", NULL };
	const char *const *suffix = string_equal(unit, TIME_UNIT) ? times : counts;

	for (; cost >= 1000 && suffix[1]; suffix++)
		cost /= 1000;
	if (cost > 0)
		text_printf(out, "%.*f%s", !**suffix && cost == floor(cost) ? 0 : 2, cost, *suffix);
	else
		text_add_char(out, is_partial ? '?' : '0');
}

static void add_ratio(struct text *out, double ratio)
{
	if (isfinite(ratio))
		text_printf(out, ratio < 10 ? "%+.1f%%" : "%+.0f%%", 100 * (ratio - 1));
	else
		text_add(out, "+inf");
}

static void add_change(struct text *out, const struct change *change)
{
	if (change->presence != PRESENT_IN_BOTH)
		text_add(out, change->presence == PRESENT_IN_NEW ? "new" : "gone");
	else if (!change->is_partial && change->old_cost > 0)
		add_ratio(out, change->new_cost / change->old_cost);
	else
		text_add(out, "?");
}

void diff_add_cell(struct text *out, const struct event_comparison *event,
		   const struct change *change, u32 column)
{
	static const char *const verdicts[] = { [VERDICT_UNCLEAR] = "~",
						[VERDICT_SHRANK] = "shrank",
						[VERDICT_GREW] = "grew",
						[VERDICT_FAILED] = "FAILED" };

	switch (column) {
	case COLUMN_OLD:
	case COLUMN_NEW:
		add_cost(out, column == COLUMN_OLD ? change->old_cost : change->new_cost,
			 event->unit, change->is_partial);
		break;
	case COLUMN_CHANGE:
		add_change(out, change);
		break;
	case COLUMN_INTERVAL:
		add_ratio(out, change->least);
		text_add(out, " to ");
		add_ratio(out, change->most);
		break;
	case COLUMN_VERDICT:
		text_add(out, verdicts[change->verdict]);
		break;
	default:
		if (change->values)
			text_add(out, nth_value(change->values, column - FIRST_KEY_COLUMN));
		else if (column == FIRST_KEY_COLUMN)
			text_add(out, "(total)");
	}
}

void diff_add_title(struct text *out, const struct comparison *comparison, u32 column)
{
	static const char *const titles[] = { "Old", "New", "Change", "Interval", "Verdict" };

	if (column < FIRST_KEY_COLUMN) {
		text_add(out, titles[column]);
		return;
	}

	const char *name = comparison->keys.items[column - FIRST_KEY_COLUMN];
	const struct key *key = key_named(name);
	text_add_escaped(out, key ? key->title + strspn(key->title, " ") : name);
}

void diff_add_basis(struct text *out, const struct comparison *comparison)
{
	const struct run_set *runs = comparison->runs;

	text_printf(out, "%s cost of a run, from %zu old and %zu new",
		    comparison->options.children ? "children" : "self", runs->old_count,
		    runs->all.count - runs->old_count);
}

void diff_add_method(struct text *out, const struct comparison *comparison)
{
	text_printf(out, "Intervals allow for %s, at %g%% confidence over %zu comparisons.",
		    comparison->runs->all.count > 2 ? "sampling and the spread between runs"
						    : "sampling error only",
		    comparison->options.confidence, comparison->judged);
}

void diff_add_outcome(struct text *out, const struct comparison *comparison)
{
	if (comparison->failed)
		text_printf(out, "FAILED: %zu of %zu costs", comparison->failed,
			    comparison->judged);
	else
		text_add(out, "Passed: nothing");
	text_printf(out, " grew by more than %g%% beyond noise", comparison->options.threshold);
}

void text_add_failure(struct text *out, const struct comparison *comparison,
		      const struct event_comparison *event, const struct change *change)
{
	for (u32 key = 0; change->values && key < comparison->keys.count; key++)
		text_printf(out, "%s%s", key ? " " : "", nth_value(change->values, key));
	text_add(out, change->values ? ": " : "the total: ");
	text_add_escaped(out, event->name);
	text_add(out, " went from ");
	diff_add_cell(out, event, change, COLUMN_OLD);
	text_add(out, " to ");
	diff_add_cell(out, event, change, COLUMN_NEW);
	text_add(out, ", at least ");
	add_ratio(out, change->least);
}
