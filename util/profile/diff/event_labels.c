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

static const char *numbered(struct numbering *numbering, const char *text)
{
	const u32 id = pool_add(&numbering->strings, text, strlen(text));
	const u64 number = ++*int_map_at(&numbering->uses, id, 0);
	AUTO_FREE char *with_number = xasprintf("%s #%" PRIu64, text, number);

	return pool_intern(&numbering->strings, number > 1 ? with_number : text);
}

struct event_label event_label_next(struct event_labeller *labeller, const char *name)
{
	CLEANUP(text_deinit) struct text counted = { 0 };

	add_counted_name(&counted, name);
	return (struct event_label){ numbered(&labeller->names, name),
				     numbered(&labeller->counts, text_string(&counted)) };
}

static void numbering_deinit(struct numbering *numbering)
{
	pool_deinit(&numbering->strings);
	int_map_deinit(&numbering->uses);
}

void event_labeller_deinit(struct event_labeller *labeller)
{
	numbering_deinit(&labeller->names);
	numbering_deinit(&labeller->counts);
}
