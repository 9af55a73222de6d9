#include "profile/trace/traces.h"

#include "profile/scan/scan.h"

#define ALL_FIELDS "trace_fields"
#define RAW_SUFFIX "/raw"
/* The type, flags, preemption count and pid. */
#define COMMON_SIZE 8

/* The fields that one word of --sort asks for. */
struct selection {
	const char *event; /* NULL: of all events */
	const char *field; /* NULL: all but the common ones */
	bool raw;
};

void traces_init(struct scan *scan, bool raw, bool one_table)
{
	struct traces *traces = &scan->traces;

	traces->raw = raw;
	traces->one_table = one_table;
	vector_for_each(recording, &scan->recordings) {
		const struct header *header = &(*recording)->input.header;

		vector_for_each(event, &header->events.all)
			vector_push(&traces->events,
				    (struct traced_event){
					    .recording = *recording,
					    .event = *event,
					    .data = &header->tracing,
					    .format = event_samples(*event, SAMPLE_RAW)
							      ? header_trace_format(header,
										    &(*event)->attr)
							      : NULL,
					    .swap = header->tracing.swap,
				    });
	}
}

struct traced_events traces_of_recording(const struct traces *traces,
					 const struct recording *recording)
{
	struct traced_events own = { .latecomer = &traces->latecomer };

	vector_for_each(event, &traces->events)
		if (event->recording == recording && !own.count++)
			own.items = event;
	return own;
}

void traces_deinit(struct traces *traces)
{
	vector_for_each(event, &traces->events) {
		vector_for_each(field, &event->fields)
			free(field->name);
		vector_deinit(&event->fields);
		vector_deinit(&event->columns);
		vector_deinit(&event->key_parts);
	}
	vector_for_each(word, &traces->words) {
		vector_for_each(key, &word->keys)
			free((void *)*key);
		vector_deinit(&word->keys);
		free(word->word);
	}
	vector_for_each(arena, &traces->texts)
		arena_deinit(arena);
	vector_deinit(&traces->events);
	vector_deinit(&traces->words);
	vector_deinit(&traces->texts);
	trace_values_deinit(&traces->values);
}

bool traces_have_formats(const struct traces *traces, bool all)
{
	size_t described = 0;

	vector_for_each(event, &traces->events)
		described += event->format != NULL;
	return described && (!all || described == traces->events.count);
}

void traced_event_damaged(const struct traced_event *event, const char *what)
{
	struct input *input = &event->recording->input;
	const u64 offset = input->header.features[FEATURE_TRACING_DATA].offset;

	damage_add(&input->damage, (struct input_position){ .offset = offset },
		   "the format of '%s' %s", event->event->name, what);
}

void traced_event_read_fields(struct traced_event *event)
{
	if (event->fields_read || !event->format)
		return;

	struct trace_decoder *decoder =
		trace_decoder_create(event->data, event->format, (struct function_finder){ 0 });
	event->fields_read = true;
	if (decoder)
		trace_decoder_list_fields(decoder, &event->fields);
	else
		traced_event_damaged(event, "cannot be read, so its fields are not known");
	trace_decoder_destroy(decoder);
}

static bool shows_common_field(const struct traced_event *event)
{
	static const char reference[] = "->common_";

	vector_for_each(column, &event->columns)
		if (column->field != NO_ID && event->fields.items[column->field].is_common)
			return true;
	return event->format && memmem(event->format->text.at, cursor_left(&event->format->text),
				       reference, strlen(reference));
}

static bool is_plain(const struct trace_field *field)
{
	return field->size && !field->is_string && !field->is_dynamic;
}

/* Fields that lie side by side become one part, to be hashed and compared at once. */
static void add_key_part(trace_field_vector *parts, const struct trace_field *field)
{
	struct trace_field *last = parts->count ? &vector_last(parts) : NULL;

	if (last && is_plain(last) && is_plain(field) &&
	    last->offset + last->size == field->offset && last->size + field->size <= UINT16_MAX)
		last->size += field->size;
	else
		vector_push(parts, *field);
}

/* The text depends on the whole sample, but seldom on the common fields. */
static void plan_key(struct traced_event *event)
{
	event->key_parts.count = 0;
	if (event->text_is_key) {
		const u16 start = shows_common_field(event) ? 0 : COMMON_SIZE;

		vector_push(&event->key_parts, (struct trace_field){ .offset = start });
		return;
	}
	vector_for_each(column, &event->columns)
		if (column->field != NO_ID)
			add_key_part(&event->key_parts, &event->fields.items[column->field]);
}

void traces_want_text(struct traces *traces)
{
	traces->text_is_key = true;
	vector_for_each(event, &traces->events) {
		event->text_is_key = true;
		plan_key(event);
	}
}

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
		plan_key(event);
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
