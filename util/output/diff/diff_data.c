/* A comparison for programs: JSON and CSV, with the same members. */
#include "output/csv_text.h"
#include "output/diff/diff_formats.h"
#include "output/json_text.h"

#include <math.h>

#define DIFF_JSON_FORMAT "maps-report-diff"
#define DIFF_JSON_VERSION 1

static const char *const verdicts[] = { [VERDICT_UNCLEAR] = "within noise",
					[VERDICT_SHRANK] = "shrank",
					[VERDICT_GREW] = "grew",
					[VERDICT_FAILED] = "failed" };
static const char *const presences[] = {
	[PRESENT_IN_BOTH] = "both", [PRESENT_IN_NEW] = "new", [PRESENT_IN_OLD] = "gone"
};
static const char *const number_names[] = { "old", "new", "change", "change_low", "change_high" };

/* Adds nothing, and returns false, where there is no finite number. */
static bool add_number(struct text *out, const struct change *change, size_t index)
{
	const double numbers[ARRAY_SIZE(number_names)] = {
		change->old_cost,
		change->new_cost,
		change->is_partial ? NAN : 100 * (change->new_cost / change->old_cost - 1),
		100 * (change->least - 1),
		100 * (change->most - 1),
	};

	if (isfinite(numbers[index]))
		text_printf(out, "%.2f", numbers[index]);
	return isfinite(numbers[index]);
}

static void add_costs(struct text *out, const char *key, const u64 *costs, size_t count)
{
	json_begin_array(out, key);
	for (size_t run = 0; run < count; run++) {
		json_add_comma(out);
		text_add_decimal(out, costs[run], 1);
	}
	text_add_char(out, ']');
}

static void add_json_change(struct text *out, const struct comparison *comparison,
			    const struct change *change)
{
	const struct run_set *runs = comparison->runs;

	text_add(out, "\n{");
	if (change->values) {
		text_add(out, "\"key\":{");
		for (u32 key = 0; key < comparison->keys.count; key++) {
			json_add_item(out, comparison->keys.items[key]);
			text_add_char(out, ':');
			json_add_string(out, nth_value(change->values, key));
		}
		text_add_char(out, '}');
	}
	for (size_t i = 0; i < ARRAY_SIZE(number_names); i++) {
		json_add_key(out, number_names[i]);
		if (!add_number(out, change, i))
			text_add(out, "null");
	}
	json_add_string_member(out, "verdict", verdicts[change->verdict]);
	json_add_string_member(out, "presence", presences[change->presence]);
	json_add_bool_member(out, "judged", change->judged);
	add_costs(out, "old_runs", change->costs, runs->old_count);
	add_costs(out, "new_runs", change->costs + runs->old_count,
		  runs->all.count - runs->old_count);
	text_add_char(out, '}');
}

static void add_paths(struct text *out, const char *key, const struct summary *runs, size_t count)
{
	json_begin_array(out, key);
	for (size_t run = 0; run < count; run++)
		json_add_item(out, runs[run].path);
	text_add_char(out, ']');
}

static void add_renamings(struct text *out, const struct comparison *comparison)
{
	json_begin_array(out, "renamed");
	vector_for_each(renaming, &comparison->pairing.renamings) {
		json_begin_object(out);
		json_add_string_member(out, "key", comparison->keys.items[renaming->key]);
		json_add_string_member(out, "old", renaming->old_name);
		json_add_string_member(out, "new", renaming->new_name);
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_json_preamble(struct text *out, const struct comparison *comparison)
{
	const struct comparison_options *options = &comparison->options;
	const struct run_set *runs = comparison->runs;

	json_add_string_member(out, "format", DIFF_JSON_FORMAT);
	json_add_number_member(out, "version", DIFF_JSON_VERSION);
	add_paths(out, "old_inputs", runs->all.items, runs->old_count);
	add_paths(out, "new_inputs", runs->all.items + runs->old_count,
		  runs->all.count - runs->old_count);
	text_add(out, ",\n\"keys\":[");
	vector_for_each(key, &comparison->keys)
		json_add_item(out, *key);
	text_add_char(out, ']');
	json_add_bool_member(out, "children", options->children);
	text_printf(out, ",\"confidence\":%.15g,\"min_share\":%.15g,\"fail_above\":",
		    options->confidence, options->least_share);
	if (options->gated)
		text_printf(out, "%.15g", options->threshold);
	else
		text_add(out, "null");
	json_add_number_member(out, "comparisons", comparison->judged);
	json_add_number_member(out, "failures", comparison->failed);
	add_renamings(out, comparison);
	json_add_pool_member(out, "notes", &comparison->notes);
}

void diff_add_json(struct text *out, const struct comparison *comparison,
		   const struct diff_style *style)
{
	text_add_char(out, '{');
	add_json_preamble(out, comparison);
	text_add(out, ",\n\"events\":[");
	vector_for_each(event, &comparison->events) {
		json_add_comma(out);
		text_add(out, "\n{");
		json_add_string_member(out, "name", event->name);
		json_add_string_member(out, "unit", event->unit);
		json_add_key(out, "total");
		add_json_change(out, comparison, event->changes.items);
		text_add(out, ",\"rows\":[");
		vector_for_each(change, &event->changes) {
			if (!change->values || !change_is_shown(change, style))
				continue;
			json_add_comma(out);
			add_json_change(out, comparison, change);
		}
		text_add(out, "]}");
	}
	text_add(out, "]}\n");
}

static void add_csv_row(struct text *out, const struct comparison *comparison,
			const struct event_comparison *event, const struct change *change)
{
	csv_add_text(out, event->name);
	text_add(out, change->values ? ",row" : ",total");
	for (u32 key = 0; key < comparison->keys.count; key++) {
		text_add_char(out, ',');
		csv_add_text(out, change->values ? nth_value(change->values, key) : "");
	}
	for (size_t i = 0; i < ARRAY_SIZE(number_names); i++) {
		text_add_char(out, ',');
		add_number(out, change, i);
	}
	text_printf(out, ",%s,%s,%s\r\n", verdicts[change->verdict], presences[change->presence],
		    change->judged ? "true" : "false");
}

void diff_add_csv(struct text *out, const struct comparison *comparison,
		  const struct diff_style *style)
{
	text_add(out, "event,kind");
	vector_for_each(key, &comparison->keys) {
		text_add_char(out, ',');
		csv_add_text(out, *key);
	}
	for (size_t i = 0; i < ARRAY_SIZE(number_names); i++)
		text_printf(out, ",%s", number_names[i]);
	text_add(out, ",verdict,presence,judged\r\n");
	vector_for_each(event, &comparison->events)
		vector_for_each(change, &event->changes)
			if (change_is_shown(change, style))
				add_csv_row(out, comparison, event, change);
}
