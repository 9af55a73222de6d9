/*
 * What tracepoints carry, reduced to integers. A value stands for all samples of an event that
 * agree in the bytes that the report's keys look at.
 */
#pragma once

#include "base/arena.h"
#include "profile/trace/trace_decoder.h"
#include "session/format/sample.h"

/* For loops over values that visit an index at random. */
#define TRACE_PREFETCH_DISTANCE 16

/* A field that has a column. */
struct shown_field {
	u32 field; /* NO_ID if the event has none in this column */
	bool raw;  /* its own value, rather than its part of the event's text */
};

struct traced_event {
	struct recording *recording;
	const struct event *event;
	const struct tracing_data *data;
	const struct trace_format *format; /* NULL if it is not described, or no tracepoint */
	bool swap;

	bool fields_read;
	trace_field_vector fields;
	VECTOR(struct shown_field) columns;

	bool text_is_key;
	/* The bytes that tell its values apart: runs of plain fields, and single other ones. */
	trace_field_vector key_parts;
};

/* Those of one recording, by index. */
struct traced_events {
	const struct traced_event *items;
	size_t count;
	const struct traced_event *latecomer; /* stands for those that a pipe declares on the way */
};

static inline const struct traced_event *traced_event_of(const struct traced_events *events,
							 const struct sample *sample)
{
	const u32 index = sample->event->index;

	return index < events->count ? &events->items[index] : events->latecomer;
}

struct trace_value {
	const struct traced_event *event;
	const u8 *raw; /* of the first sample */
	u64 rank;
	u32 hash;
	u16 raw_size;

	/* After traces_describe(): */
	u32 text_id; /* shared by the values whose texts are equal */
	const char *text;
	const char **cells; /* by column */
};

/* All zeros is an empty set. */
struct trace_values {
	VECTOR(struct trace_value) all;
	struct hash_index index;
	struct arena bytes;
};

/* The id of the sample's value. */
u32 trace_values_add(struct trace_values *values, const struct traced_event *event,
		     const struct sample *sample);

/*
 * Moves the values of `part` to `sum`, and returns the new id of each; the caller frees that array.
 * Their bytes stay with `part`, which must therefore outlive `sum`.
 */
u32 *trace_values_merge(struct trace_values *sum, struct trace_values *part);

void trace_values_deinit(struct trace_values *values);

static inline struct cursor trace_value_raw(const struct trace_value *value)
{
	return cursor_over(value->raw, value->raw_size, value->event->swap);
}

/* The bytes of a field, as they are stored. Failed if the sample lacks them. */
struct cursor trace_field_stored(const struct trace_field *field, struct cursor raw);

/* The same, less whatever follows the end of a string. */
struct cursor trace_field_bytes(const struct trace_field *field, struct cursor raw);
