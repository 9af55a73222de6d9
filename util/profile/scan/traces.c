#include "profile/scan/traces.h"

#include "profile/scan/scan.h"

/* The type, flags, preemption count and pid. */
#define COMMON_SIZE 8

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
					    .format = event_has_fields(*event, SAMPLE_RAW)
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
void traced_event_plan_key(struct traced_event *event)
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
		traced_event_plan_key(event);
	}
}
