#include "profile/trace/trace_values.h"

struct cursor trace_field_stored(const struct trace_field *field, struct cursor raw)
{
	struct cursor rest = raw;

	cursor_bytes(&rest, field->offset);
	if (!field->is_dynamic)
		return cursor_slice(&rest, field->size ?: cursor_left(&rest));

	const u32 location = cursor_u32(&rest);
	if (!field->is_relative && !rest.failed)
		rest = raw;
	cursor_bytes(&rest, (u16)location);
	return cursor_slice(&rest, location >> 16);
}

/* A string that is not text, such as a char array of flags, counts in full. */
static bool is_text(const u8 *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (bytes[i] < '\t')
			return false;
	return length;
}

struct cursor trace_field_bytes(const struct trace_field *field, struct cursor raw)
{
	struct cursor bytes = trace_field_stored(field, raw);
	const u8 *end = field->is_string ? memchr(bytes.at, 0, cursor_left(&bytes)) : NULL;

	if (end && is_text(bytes.at, end - bytes.at))
		bytes.end = end;
	return bytes;
}

static struct cursor key_of(struct text *scratch, const struct traced_event *event,
			    struct cursor raw)
{
	if (event->text_is_key) {
		raw.at += MIN(event->unprinted, cursor_left(&raw));
		return raw;
	}

	scratch->count = 0;
	vector_for_each(column, &event->columns) {
		if (column->field == NO_ID)
			continue;

		const struct cursor bytes =
			trace_field_bytes(&event->fields.items[column->field], raw);
		const u16 size = bytes.failed ? UINT16_MAX : cursor_left(&bytes);
		text_append(scratch, (const char *)&size, sizeof(size));
		text_append(scratch, (const char *)bytes.at, cursor_left(&bytes));
	}
	return cursor_over(scratch->items, scratch->count, false);
}

static ALWAYS_INLINE u32 find(const struct trace_values *values, const struct trace_value *wanted)
{
	const struct trace_value *all = values->all.items;

	return hash_index_find(&values->index, wanted->hash, id,
			       all[id].event == wanted->event &&
				       all[id].key_size == wanted->key_size &&
				       !memcmp(all[id].key, wanted->key, wanted->key_size));
}

static u32 insert(struct trace_values *values, const struct trace_value *value)
{
	hash_index_add(&values->index, value->hash, values->all.count);
	vector_push(&values->all, *value);
	return values->all.count - 1;
}

static void copy_bytes(struct arena *arena, struct trace_value *value)
{
	const u8 *raw = arena_copy(arena, value->raw, value->raw_size);

	value->key = value->event->text_is_key ? raw + (value->key - value->raw)
					       : arena_copy(arena, value->key, value->key_size);
	value->raw = raw;
}

u32 trace_values_add(struct trace_values *values, const struct traced_event *event,
		     const struct sample *sample)
{
	const bool is_traced = event->event && event->event->attr.type == EVENT_TRACEPOINT;
	const struct cursor raw =
		cursor_over(sample->details->raw.at,
			    is_traced ? cursor_left(&sample->details->raw) : 0, event->swap);
	const struct cursor key = key_of(&values->scratch, event, raw);
	struct trace_value value = {
		.event = event,
		.key = key.at,
		.key_size = cursor_left(&key),
		.raw = raw.at,
		.raw_size = cursor_left(&raw),
		.rank = sample->rank,
		.hash = hash_bytes(key.at, cursor_left(&key)) + sample->event->index,
	};
	const u32 id = find(values, &value);

	if (id != NO_ID && values->all.items[id].rank <= value.rank)
		return id;
	copy_bytes(&values->bytes, &value);
	if (id == NO_ID)
		return insert(values, &value);
	values->all.items[id] = value;
	return id;
}

void trace_values_merge(struct trace_values *sum, struct trace_values *part)
{
	vector_for_each(value, &part->all) {
		const u32 id = find(sum, value);

		if (id != NO_ID && value->rank < sum->all.items[id].rank)
			sum->all.items[id] = *value;
		vector_push(&part->merged_ids, id == NO_ID ? insert(sum, value) : id);
	}
	vector_deinit(&part->all);
	hash_index_deinit(&part->index);
}

void trace_values_deinit(struct trace_values *values)
{
	vector_deinit(&values->all);
	hash_index_deinit(&values->index);
	arena_deinit(&values->bytes);
	text_deinit(&values->scratch);
	vector_deinit(&values->merged_ids);
}
