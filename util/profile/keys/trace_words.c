#include "profile/keys/trace_words.h"

#define ALL_FIELDS "trace_fields"
#define RAW_SUFFIX "/raw"

/* The fields that one word of --sort asks for. */
struct selection {
	const char *event; /* NULL: of all events */
	const char *field; /* NULL: all but the common ones */
	bool raw;
};

/* `%N` counts from 1; a name with a colon is whole; any other is part of one. */
static bool answers_to(const struct event *event, const char *name)
{
	if (*name == '%')
		return strtoul(name + 1, NULL, 10) == event->index + 1ul;
	return strchr(name, ':') ? string_equal(event->name, name)
				 : strstr(event->name, name) != NULL;
}

static struct error *check_event(const struct traces *traces, const char *name)
{
	const struct traced_event *found = NULL;

	vector_for_each(event, &traces->events) {
		if (!answers_to(event->event, name))
			continue;
		if (found && !string_equal(found->event->name, event->event->name))
			return error_new("'%s' could be the event '%s' or '%s'", name,
					 found->event->name, event->event->name);
		found = event;
	}
	if (!found)
		return error_new("there is no event '%s'", name);
	return found->format ? NULL
			     : error_new("'%s' is no tracepoint that the recording describes",
					 found->event->name);
}

static bool is_shown(const struct traced_event *event, u32 field)
{
	vector_for_each(column, &event->columns)
		if (column->field == field)
			return true;
	return false;
}

static bool is_selected(const struct trace_field *field, const struct selection *selection)
{
	return selection->field ? string_equal(field->name, selection->field) : !field->is_common;
}

static void show(struct traced_event *event, u32 column, struct shown_field shown)
{
	while (event->columns.count <= column)
		vector_push(&event->columns, (struct shown_field){ .field = NO_ID });
	event->columns.items[column] = shown;
}

/*
 * Each table has its own titles, so the events of different tables use the same few columns.
 * Within a table, fields of one name share one. Returns whether any field is selected.
 */
static bool assign_columns(struct traces *traces, const struct selection *selection,
			   key_vector *keys)
{
	CLEANUP(pool_deinit) struct pool titles = { 0 };
	bool found = false;

	vector_for_each(event, &traces->events) {
		if (!traces->one_table && event->event->leader == event->event) {
			pool_deinit(&titles);
			titles = (struct pool){ 0 };
		}
		if (selection->event && !answers_to(event->event, selection->event))
			continue;
		traced_event_read_fields(event);
		for (u32 index = 0; index < event->fields.count; index++) {
			const struct trace_field *field = &event->fields.items[index];

			found |= is_selected(field, selection);
			if (!is_selected(field, selection) || is_shown(event, index))
				continue;

			const u32 place = pool_add(&titles, field->name, strlen(field->name));
			const u32 column = traces->column_count + place;
			if (place == keys->count)
				vector_push(keys, trace_key_create(traces, column, field->name));
			show(event, column, (struct shown_field){ index, selection->raw });
		}
		traced_event_plan_key(event);
	}
	traces->column_count += keys->count;
	return found;
}

/* Cuts `word` into its parts. */
static struct selection selection_of(char *word, bool raw)
{
	struct selection selection = { .field = word, .raw = raw };

	if (string_ends_with(word, RAW_SUFFIX)) {
		word[strlen(word) - strlen(RAW_SUFFIX)] = '\0';
		selection.raw = true;
	}

	char *dot = strrchr(word, '.');
	if (dot) {
		*dot = '\0';
		selection.event = word;
		selection.field = dot + 1;
	}
	if (string_equal(selection.field, ALL_FIELDS) || (dot && string_equal(dot + 1, "*")))
		selection.field = NULL;
	return selection;
}

struct error *traces_keys_named(struct traces *traces, const char *word, const key_vector **keys)
{
	vector_for_each(known, &traces->words)
		if (string_equal(known->word, word))
			return *keys = &known->keys, NULL;

	AUTO_FREE char *copy = xstrdup(word);
	const struct selection selection = selection_of(copy, traces->raw);
	key_vector added = { 0 };

	*keys = NULL;
	if (selection.event)
		TRY(check_event(traces, selection.event));
	else if (!selection.field && !traces_have_formats(traces, false))
		return error_new("'%s' needs tracepoints; record with -e SYSTEM:EVENT", word);
	if (!assign_columns(traces, &selection, &added) && selection.field)
		return selection.event ? error_new("the event '%s' has no field '%s'",
						   selection.event, selection.field)
				       : NULL;
	vector_push(&traces->words, (struct trace_word){ xstrdup(word), added });
	*keys = &vector_last(&traces->words).keys;
	return NULL;
}
