#include "session/format/event.h"

#include "base/escape.h"

#include <endian.h>

#define SMALLEST_ATTR 64
#define KNOWN_ATTR 112 /* later fields do not change what a report reads */

/* A big-endian compiler lays bit fields out from the top of each byte. */
static u64 read_flags(struct cursor *cursor)
{
	const bool big_endian = cursor->swap != (BYTE_ORDER == BIG_ENDIAN);
	u64 flags = 0;

	for (unsigned byte = 0; byte < 8; byte++) {
		const u8 bits = cursor_u8(cursor);

		for (unsigned bit = 0; bit < 8; bit++)
			if (bits & BIT(big_endian ? 7 - bit : bit))
				flags |= BIT(byte * 8 + bit);
	}
	return flags;
}

struct cursor event_attr_take(struct cursor *body)
{
	/* The first version left its size at 0. */
	return cursor_slice(body, load_u32(body->at + sizeof(u32), body->swap) ?: SMALLEST_ATTR);
}

struct event_attr event_attr_decode(struct cursor stored)
{
	u8 padded[KNOWN_ATTR] = { 0 };
	struct cursor cursor = cursor_over(padded, sizeof(padded), stored.swap);
	struct event_attr attr;

	memcpy(padded, stored.at, MIN(cursor_left(&stored), sizeof(padded)));
	attr.type = cursor_u32(&cursor);
	attr.size = cursor_u32(&cursor);
	attr.config = cursor_u64(&cursor);
	attr.period = cursor_u64(&cursor);
	attr.sample_type = cursor_u64(&cursor);
	attr.read_format = cursor_u64(&cursor);
	attr.flags = read_flags(&cursor);
	cursor_u32(&cursor); /* wake-up threshold */
	attr.breakpoint_type = cursor_u32(&cursor);
	attr.breakpoint_address = cursor_u64(&cursor);
	cursor_u64(&cursor); /* breakpoint length */
	attr.branch_sample_type = cursor_u64(&cursor);
	attr.user_register_mask = cursor_u64(&cursor);
	cursor_u32(&cursor); /* the size of the stack copy */
	attr.clock_id = cursor_u32(&cursor);
	attr.interrupt_register_mask = cursor_u64(&cursor);
	return attr;
}

static struct trailer_layout trailer_layout_of(const struct event_attr *attr)
{
	const u64 type = attr->flags & ATTR_SAMPLE_ID_ALL ? attr->sample_type : 0;
	struct trailer_layout layout;
	u8 next = sizeof(u64);
	const u8 identifier = place_field(type, SAMPLE_IDENTIFIER, &next);

	layout.cpu = place_field(type, SAMPLE_CPU, &next);
	place_field(type, SAMPLE_STREAM_ID, &next);
	layout.id = place_field(type, SAMPLE_ID, &next);
	layout.id = identifier ?: layout.id;
	layout.time = place_field(type, SAMPLE_TIME, &next);
	layout.tid = place_field(type, SAMPLE_TID, &next);
	layout.size = next - sizeof(u64);
	return layout;
}

struct event *event_list_add(struct event_list *events, struct cursor attr)
{
	const size_t size = cursor_left(&attr);

	if (size < SMALLEST_ATTR || events->all.count == EVENT_LIMIT)
		return NULL;

	struct event *event = xcalloc(1, sizeof(*event));
	event->index = events->all.count;
	event->attr = event_attr_decode(attr);
	event->sample = sample_layout_of(event->attr.sample_type);
	event->trailer = trailer_layout_of(&event->attr);
	event->leader = event;
	event->has_branch_counters = event->attr.branch_sample_type & BRANCH_SAMPLE_COUNTERS;
	event->reads_counters =
		event_has_fields(event, SAMPLE_READ) && event->attr.read_format & READ_ID;
	event->name = event_name_from_attr(&event->attr);
	memcpy(vector_extend(&event->raw_attr, size), attr.at, size);

	if (events->all.count && events->all.items[0]->sample.time != event->sample.time)
		events->time_offsets_differ = true;
	events->read_counters |= event->reads_counters;
	vector_push(&events->all, event);
	return event;
}

void event_list_add_ids(struct event_list *events, struct event *event, struct cursor ids)
{
	while (cursor_left(&ids) >= sizeof(u64)) {
		const u64 id = cursor_u64(&ids);

		vector_push(&event->ids, id);
		*int_map_at(&events->index_by_id, id, 0) = event->index;
	}
}

const char *event_stack_method(const struct event *event)
{
	if (!event_has_fields(event, SAMPLE_CALLCHAIN))
		return "none";
	if (event_has_fields(event, SAMPLE_STACK_USER))
		return "dwarf";
	return event->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK ? "lbr" : "fp";
}

void event_rename(struct event *event, const char *name)
{
	free(event->name);
	event->name = escaped_copy(name);
	event->is_named = true;
	event->is_off_cpu =
		event->attr.type == EVENT_SOFTWARE && event->attr.config == SOFTWARE_BPF_OUTPUT &&
		event_has_fields(event, SAMPLE_RAW) && string_equal(name, "offcpu-time");
}

void event_list_deinit(struct event_list *events)
{
	for (size_t i = 0; i < events->all.count; i++) {
		struct event *event = events->all.items[i];

		vector_deinit(&event->raw_attr);
		vector_deinit(&event->ids);
		free(event->name);
		free(event->group_name);
		free(event);
	}
	vector_deinit(&events->all);
	int_map_deinit(&events->index_by_id);
}
