#include "profile/diff/pairing.h"

#include "profile/diff/renamings.h"
#include "symbols/names/stable_name.h"

#include <ctype.h>

/* Whether the key is `base`, or one of its ends of a branch. */
static bool is_kind(const char *key, const char *base)
{
	if (!string_starts_with(key, base))
		return false;
	key += strlen(base);
	return !*key || string_equal(key, "_from") || string_equal(key, "_to");
}

bool key_names_thread(const char *key)
{
	return string_equal(key, "pid") || string_equal(key, "tgid");
}

static bool is_generated(const char *dso)
{
	return string_starts_with(dso, STABLE_GENERATED) ||
	       (string_starts_with(dso, "jit-") && string_ends_with(dso, ".dump"));
}

/* `function+offset`, of which the offset means nothing if there is no function. */
static void add_stable_offset(struct text *out, const char *value, const char *plus)
{
	AUTO_FREE char *function = xstrndup(value, plus - value);
	const size_t start = out->count;

	text_add_stable_name(out, function);
	if (!string_equal(text_string(out) + start, STABLE_UNNAMED))
		text_add(out, plus);
}

void text_add_stable_value(struct text *out, const char *key, const char *value)
{
	const bool is_line = is_kind(key, "srcline"), is_offset = string_equal(key, "symoff");
	const char *plus = strrchr(value, '+');

	if ((is_line || is_offset) && plus && isdigit((u8)plus[1]) && !strchr(plus, ':'))
		add_stable_offset(out, value, plus);
	else if (is_kind(key, "symbol") || is_offset ||
		 (string_equal(key, "parent") && *value != '['))
		text_add_stable_name(out, value);
	else if (is_line && (string_ends_with(value, "]") || string_equal(value, "??:0")))
		text_add(out, STABLE_UNNAMED);
	else if (is_kind(key, "dso") && is_generated(value))
		text_add(out, STABLE_GENERATED);
	else if (key_names_thread(key) && strchr(value, ':'))
		text_add(out, strchr(value, ':') + 1);
	else
		text_add(out, value);
}

u64 row_sample_set(const struct summary *run, const struct summary_row *row)
{
	const char *value = row->values;
	u64 hash = 0;

	vector_for_each(name, &run->keys) {
		const struct key *key = key_named(*name);

		/* Generated code is that of one process. */
		if (!key || !key->of_code || is_generated(value))
			hash = hash_mix(hash, hash_bytes(value, strlen(value)));
		value += strlen(value) + 1;
	}
	return hash;
}

static void label_run(struct matcher *matcher, const struct summary *run, const string_vector *keys,
		      enum side side)
{
	struct pairing *pairing = matcher->pairing;
	AUTO_FREE u32 *places = xcalloc(keys->count, sizeof(u32));
	CLEANUP(text_deinit) struct text label = { 0 };
	u32_vector ids = { 0 };

	for (size_t i = 0; i < keys->count; i++)
		places[i] = summary_find_key(run, keys->items[i]);
	vector_for_each(event, &run->events) {
		vector_for_each(row, &event->rows) {
			label.count = 0;
			for (size_t i = 0; i < keys->count; i++) {
				text_add_stable_value(&label, keys->items[i],
						      nth_value(row->values, places[i]));
				text_add_char(&label, '\0');
			}

			const u32 id = pool_add(&pairing->labels, text_string(&label), label.count);
			if (id == matcher->shares.count)
				vector_push(&matcher->shares, (struct label_shares){ 0 });
			matcher->shares.items[id].of[side] +=
				(double)MAX(row->period, row->children_period) /
				(double)(event->period ?: 1);
			/* Runs that share a bit only make their names look simultaneous. */
			matcher->shares.items[id].runs |= BIT(pairing->row_labels.count % 64);
			vector_push(&ids, id);
		}
	}
	vector_push(&pairing->row_labels, ids);
}

static u32 renamed_label(struct pairing *pairing, u32 id, size_t key_count, struct text *label)
{
	const char *value = pool_string(&pairing->labels, id);

	label->count = 0;
	for (u32 key = 0; key < key_count; key++, value += strlen(value) + 1) {
		const char *name = value;

		vector_for_each(renaming, &pairing->renamings)
			if (renaming->key == key && string_equal(renaming->old_name, name))
				name = renaming->new_name;
		text_append(label, name, strlen(name) + 1);
	}
	return pool_add(&pairing->labels, label->items, label->count);
}

void pairing_init(struct pairing *pairing, const struct run_set *runs, const string_vector *keys)
{
	struct matcher matcher = { .pairing = pairing, .symbol_key = NO_ID };
	CLEANUP(text_deinit) struct text scratch = { 0 };

	*pairing = (struct pairing){ 0 };
	for (size_t run = 0; run < runs->all.count; run++)
		label_run(&matcher, &runs->all.items[run], keys, run < runs->old_count ? OLD : NEW);
	for (u32 key = 0; key < keys->count; key++)
		if (is_kind(keys->items[key], "symbol"))
			matcher.symbol_key = key;
	for (u32 key = 0; key < keys->count; key++) {
		const char *name = keys->items[key];

		if (is_kind(name, "dso") || string_starts_with(name, "comm") ||
		    key_names_thread(name))
			find_renamings(&matcher, key);
	}
	for (size_t run = 0; pairing->renamings.count && run < runs->all.count; run++)
		vector_for_each(id, &pairing->row_labels.items[run])
			*id = renamed_label(pairing, *id, keys->count, &scratch);
	vector_deinit(&matcher.shares);
}

void pairing_deinit(struct pairing *pairing)
{
	vector_for_each(ids, &pairing->row_labels)
		vector_deinit(ids);
	vector_deinit(&pairing->row_labels);
	vector_deinit(&pairing->renamings);
	pool_deinit(&pairing->labels);
	pool_deinit(&pairing->names);
}
