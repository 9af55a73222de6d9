/* The keys of tracepoints: their text, and their fields. */
#include "base/escape.h"
#include "profile/keys/key.h"
#include "profile/keys/trace_words.h"

/* The identities of fields: none, a short one by its size, or else an interned one. */
#define FIRST_INTERNED (2 + sizeof(u64))

struct field_key {
	struct key key;
	const struct traces *traces;
	u32 column;
	char name[];
};

static const struct trace_value *value_of(const struct cell *cell)
{
	const u32 id = cell_facet(cell, FACET_TRACE);

	return &cell->namer->scan->traces.values.all.items[id];
}

static struct identity identify_text(const struct cell *cell)
{
	return (struct identity){ .id = value_of(cell)->text_id };
}

static struct sort_value order_text(const struct cell *cell)
{
	return (struct sort_value){ .text = value_of(cell)->text };
}

static void format_text(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, value_of(cell)->text);
}

static u32 measure_text(const struct cell *cell)
{
	return escaped_length(value_of(cell)->text);
}

const struct key key_trace = {
	.name = "trace",
	.title = "Trace output",
	.help = "a tracepoint's text; its fields are keys too, or all as trace_fields",
	.needs.facets.exact = BIT(FACET_TRACE),
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_text,
	.order = order_text,
	.format = format_text,
	.measure = measure_text,
};

static u32 column_of(const struct key *key)
{
	return ((const struct field_key *)key)->column;
}

/* NULL if the event has none in this key's column. */
static const struct trace_field *field_of(const struct key *key, const struct traced_event *event)
{
	const u32 column = column_of(key);
	const u32 field =
		column < event->columns.count ? event->columns.items[column].field : NO_ID;

	return field == NO_ID ? NULL : &event->fields.items[field];
}

static struct cursor bytes_of(const struct cell *cell)
{
	const struct trace_value *value = value_of(cell);
	const struct trace_field *field = field_of(cell->key, value->event);

	return field ? trace_field_bytes(field, trace_value_raw(value))
		     : (struct cursor){ .failed = true };
}

/* The first bytes, as a number that orders them as memcmp() does. */
static u64 leading_word(struct cursor bytes)
{
	u64 word = 0;

	if (cursor_left(&bytes))
		memcpy(&word, bytes.at, MIN(cursor_left(&bytes), sizeof(word)));
	return be64toh(word);
}

static struct identity identify_field(const struct cell *cell)
{
	const struct cursor bytes = bytes_of(cell);
	const size_t size = cursor_left(&bytes);

	if (size > sizeof(u64))
		return (struct identity){ .id = FIRST_INTERNED +
						namer_intern(cell->namer, bytes.at, size) };
	return (struct identity){ bytes.failed ? 0 : 1 + size, leading_word(bytes) };
}

/* As in perf, fields descend by their bytes. This text ascends as those do. */
static const char *descending_text(const struct cell *cell, struct cursor bytes)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	while (cursor_left(&bytes))
		text_add_hex(&text, (u8)~cursor_u8(&bytes), 2);
	text_add_char(&text, '~'); /* after every digit, so that longer ones come first */
	return namer_interned(cell->namer, namer_intern(cell->namer, text.items, text.count));
}

static struct sort_value order_field(const struct cell *cell)
{
	const struct trace_field *field = field_of(cell->key, value_of(cell)->event);
	const struct cursor bytes = bytes_of(cell);

	if (field && (field->is_dynamic || !field->size || field->size > sizeof(u64)))
		return (struct sort_value){ .text = descending_text(cell, bytes) };
	return (struct sort_value){ .number = ~leading_word(bytes) };
}

static const char *text_of_field(const struct cell *cell)
{
	const struct trace_value *value = value_of(cell);

	return value->cells && field_of(cell->key, value->event)
		       ? value->cells[column_of(cell->key)]
		       : "";
}

static void format_field(const struct cell *cell, struct text *out)
{
	const size_t start = out->count;

	cell_add_name(cell, out, start, text_of_field(cell));
	text_align_right(out, start, cell->width);
}

/* perf's room is that of the stored string, or of the number in hex. */
static u32 measure_field(const struct cell *cell)
{
	const struct trace_value *value = value_of(cell);
	const struct trace_field *field = field_of(cell->key, value->event);

	if (!field)
		return 0;

	const struct cursor stored = trace_field_stored(field, trace_value_raw(value));
	const size_t room = field->is_string ? field->size : 2 * (size_t)field->size + 2;
	return MAX(MAX(room, cursor_left(&stored)), escaped_length(text_of_field(cell)));
}

static const char *title_of_field(const struct key *key, const struct event *event)
{
	vector_for_each(traced, &((const struct field_key *)key)->traces->events) {
		const struct trace_field *field =
			traced->event == event ? field_of(key, traced) : NULL;

		if (field)
			return field->name;
	}
	return NULL;
}

const struct key *trace_key_create(const struct traces *traces, u32 column, const char *name)
{
	/* Formats name a value after its key, and a field may well be called `comm` or `pid`. */
	AUTO_FREE char *unique = xasprintf("%s%s", key_named(name) ? "trace." : "", name);
	struct field_key *created = xmalloc(sizeof(*created) + strlen(unique) + 1);

	*created = (struct field_key){
		.key = {
			.name = created->name,
			.title = name,
			.title_for = title_of_field,
			.needs.facets.exact = BIT(FACET_TRACE),
			.aligned_right = true,
			.sorts_by = SORTS_BY_TEXT | SORTS_BY_NUMBER,
			.identify = identify_field,
			.order = order_field,
			.format = format_field,
			.measure = measure_field,
		},
		.traces = traces,
		.column = column,
	};
	memcpy(created->name, unique, strlen(unique) + 1);
	return &created->key;
}
