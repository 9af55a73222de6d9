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

/* A run of plain fields counts as far as the sample has it. */
static ALWAYS_INLINE struct cursor key_bytes(const struct trace_field *part, struct cursor raw)
{
	if (part->is_string || part->is_dynamic)
		return trace_field_bytes(part, raw);

	raw.at += MIN(part->offset, cursor_left(&raw));
	if (part->size)
		raw.end = raw.at + MIN(part->size, cursor_left(&raw));
	return raw;
}

static ALWAYS_INLINE u64 hash_key(const struct traced_event *event, struct cursor raw, u64 hash)
{
	vector_for_each(part, &event->key_parts) {
		const struct cursor bytes = key_bytes(part, raw);

		hash = hash_mix(hash, hash_bytes(bytes.at, cursor_left(&bytes)));
	}
	return hash;
}

static ALWAYS_INLINE bool has_key(const struct trace_value *value, const struct traced_event *event,
				  struct cursor raw)
{
	if (value->event != event)
		return false;
	vector_for_each(part, &event->key_parts) {
		const struct cursor own = key_bytes(part, trace_value_raw(value));
		const struct cursor other = key_bytes(part, raw);

		if (own.failed != other.failed || cursor_left(&own) != cursor_left(&other) ||
		    memcmp(own.at, other.at, cursor_left(&own)) != 0)
			return false;
	}
	return true;
}

static ALWAYS_INLINE u32 find(const struct trace_values *values, u32 hash,
			      const struct traced_event *event, struct cursor raw)
{
	return hash_index_find(&values->index, hash, id,
			       has_key(&values->all.items[id], event, raw));
}

/* Adds the value if `id` is NO_ID. Otherwise the earlier sample stands for both. */
static u32 store(struct trace_values *values, u32 id, const struct trace_value *value)
{
	if (id == NO_ID) {
		hash_index_add(&values->index, value->hash, values->all.count);
		vector_push(&values->all, *value);
		return values->all.count - 1;
	}
	if (value->rank < values->all.items[id].rank)
		values->all.items[id] = *value;
	return id;
}

u32 trace_values_add(struct trace_values *values, const struct traced_event *event,
		     const struct sample *sample)
{
	const bool is_traced = event->event && event->event->attr.type == EVENT_TRACEPOINT;
	const size_t size = is_traced ? cursor_left(&sample->details->raw) : 0;
	const struct cursor raw = cursor_over(sample->details->raw.at, size, event->swap);
	const u32 hash = hash_key(event, raw, sample->event->index);
	const u32 id = find(values, hash, event, raw);

	if (likely(id != NO_ID && values->all.items[id].rank <= sample->rank))
		return id;
	return store(values, id,
		     &(struct trace_value){ .event = event,
					    .raw = arena_copy(&values->bytes, raw.at, size),
					    .raw_size = size,
					    .rank = sample->rank,
					    .hash = hash });
}

u32 *trace_values_merge(struct trace_values *sum, struct trace_values *part)
{
	const struct trace_value *values = part->all.items;
	const size_t count = part->all.count;
	u32 *ids = xcalloc(count, sizeof(*ids));

	hash_index_deinit(&part->index);
	hash_index_reserve(&sum->index, sum->all.count + count);
	for (size_t i = 0; i < count; i++) {
		const struct trace_value *value = &values[i];

		if (i + TRACE_PREFETCH_DISTANCE < count)
			hash_index_prefetch(&sum->index, value[TRACE_PREFETCH_DISTANCE].hash);
		ids[i] = store(sum, find(sum, value->hash, value->event, trace_value_raw(value)),
			       value);
	}
	vector_deinit(&part->all);
	return ids;
}

void trace_values_deinit(struct trace_values *values)
{
	vector_deinit(&values->all);
	hash_index_deinit(&values->index);
	arena_deinit(&values->bytes);
}
