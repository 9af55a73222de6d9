#include "profile/diff/event_labels.h"

#include "profile/scan/event_facts.h"

static bool says_how_to_sample(const char *term)
{
	static const char *const starts[] = { "freq=", "period=", "call-graph=", "stack-size=",
					      "max-stack=" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (string_starts_with(term, starts[i]))
			return true;
	return false;
}

/* `NAME` or `NAME/TERM,TERM`, without the closing slash. */
static void add_counted_terms(struct text *out, const char *name, size_t length)
{
	AUTO_FREE char *copy = xstrndup(name, length);
	char *rest = copy, mark = '/';

	text_add(out, strsep(&rest, "/"));
	for (const char *term; (term = strsep(&rest, ","));) {
		if (!*term || says_how_to_sample(term))
			continue;
		text_printf(out, "%c%s", mark, term);
		mark = ',';
	}
}

static void add_counted_name(struct text *out, const char *name)
{
	const char *cut = strrchr(name, '/') ?: strrchr(name, ':');
	const bool has_modifiers = cut && !cut[1 + strspn(cut + 1, EVENT_MODIFIERS)];

	add_counted_terms(out, name, has_modifiers ? (size_t)(cut - name) : strlen(name));
	for (const char *letter = &EVENT_MODIFIERS[strlen(SAMPLING_MODIFIERS)]; *letter; letter++)
		if (has_modifiers && strchr(cut, *letter))
			text_printf(out, ":%c", *letter);
}

/* `uses` counts by the id of a string. */
static const char *numbered(struct pool *strings, struct int_map *uses, const char *text)
{
	const u64 number = ++*int_map_at(uses, pool_add(strings, text, strlen(text)), 0);
	AUTO_FREE char *with_number = number > 1 ? xasprintf("%s #%" PRIu64, text, number) : NULL;

	return pool_intern(strings, with_number ?: text);
}

static int compare_names(const void *left, const void *right)
{
	const char *const *a = *(const char *const *const *)left;
	const char *const *b = *(const char *const *const *)right;

	return strcmp(*a, *b) ?: COMPARE(a, b);
}

/* They are numbered in the order of their names, so that equal names pair wherever they stand. */
void event_labels_init(struct event_labels *labels, const string_vector *names)
{
	CLEANUP(int_map_deinit) struct int_map name_uses = { 0 }, count_uses = { 0 };
	CLEANUP(text_deinit) struct text counted = { 0 };
	VECTOR(const char *const *) order = { 0 };

	*labels = (struct event_labels){ xcalloc(names->count, sizeof(*labels->items)) };
	vector_for_each(name, names)
		vector_push(&order, name);
	vector_sort(&order, compare_names);
	vector_for_each(place, &order) {
		struct event_label *label = &labels->items[*place - names->items];

		counted.count = 0;
		add_counted_name(&counted, **place);
		label->name = numbered(&labels->names, &name_uses, **place);
		label->counts = numbered(&labels->counts, &count_uses, text_string(&counted));
	}
	vector_deinit(&order);
}

void event_labels_deinit(struct event_labels *labels)
{
	free(labels->items);
	pool_deinit(&labels->names);
	pool_deinit(&labels->counts);
}
