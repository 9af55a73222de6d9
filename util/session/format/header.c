#include "session/format/header.h"

#include <elf.h>

/* Masks of registers that perf asks for: all, or the least with which a stack can be followed. */
#define X86_64_REGISTERS UINT64_C(0xff0fff)
#define X86_64_SP_AND_IP 0x180
#define AARCH64_REGISTERS 0x1ffffffff
#define AARCH64_LINK_REGISTER BIT(30)
#define AARCH64_VECTOR_LENGTH BIT(46) /* added to either, where there is SVE */

void header_name_tracepoint(const struct header *header, struct event *event)
{
	const struct trace_format *format = header_trace_format(header, &event->attr);

	if (format && !event->is_named)
		event_rename(event, format->name);
}

static u16 machine_with_registers(u64 mask)
{
	const u64 without_length = mask & ~AARCH64_VECTOR_LENGTH;

	if (without_length == AARCH64_REGISTERS || without_length == AARCH64_LINK_REGISTER)
		return EM_AARCH64;
	return !(mask & ~X86_64_REGISTERS) && (mask & X86_64_SP_AND_IP) == X86_64_SP_AND_IP
		       ? EM_X86_64
		       : EM_NONE;
}

void header_infer_machine(struct header *header)
{
	vector_for_each(event, &header->events.all)
		if (!header->elf_machine)
			header->elf_machine =
				machine_with_registers((*event)->attr.user_register_mask);
}

bool header_takes_record(u32 type)
{
	return type == RECORD_ATTR || type == RECORD_EVENT_TYPE || type == RECORD_TRACING_DATA ||
	       type == RECORD_FEATURE || type == RECORD_EVENT_UPDATE;
}

static bool add_attr_record(struct header *header, struct cursor body)
{
	struct event *event = event_list_add(&header->events, event_attr_take(&body));

	if (!event)
		return false;
	event_list_add_ids(&header->events, event, body);
	header_name_tracepoint(header, event);
	return true;
}

static bool update_event(struct header *header, struct cursor body)
{
	const u64 kind = cursor_u64(&body);
	struct event *event = event_by_id(&header->events, cursor_u64(&body));

	if (event && kind == EVENT_UPDATE_NAME) {
		const char *name = cursor_string(&body);

		if (*name)
			event_rename(event, name);
	}
	return !body.failed;
}

bool header_add_record(struct header *header, const struct record *record, struct cursor payload)
{
	struct cursor body = record->body;

	if (!record_is_whole(record))
		return false;
	switch (record->header.type) {
	case RECORD_ATTR:
		return add_attr_record(header, body);
	case RECORD_TRACING_DATA:
		return header_add_feature(header, FEATURE_TRACING_DATA, payload);
	case RECORD_FEATURE: {
		const u64 feature = cursor_u64(&body);

		/* An empty one ends the list, under a number that may be in use by now. */
		return !cursor_left(&body) || header_add_feature(header, feature, body);
	}
	case RECORD_EVENT_UPDATE:
		return update_event(header, body);
	default:
		return true;
	}
}

void header_recover_from_record(struct header *header, const struct record *record)
{
	struct cursor body = record->body;

	if (record->header.type == RECORD_FEATURE && cursor_u64(&body) == FEATURE_EVENT_DESC)
		header_recover_events(header, body);
}

bool header_has_fields(const struct header *header, u64 fields)
{
	vector_for_each(event, &header->events.all)
		if (event_has_fields(*event, fields))
			return true;
	return false;
}

bool header_has_flags(const struct header *header, u64 flags)
{
	vector_for_each(event, &header->events.all)
		if (((*event)->attr.flags & flags) == flags)
			return true;
	return false;
}

void header_deinit(struct header *header)
{
	event_list_deinit(&header->events);
	tracing_data_deinit(&header->tracing);
	for (size_t i = 0; i < FEATURE_END; i++)
		vector_deinit(&header->features[i].bytes);
	vector_deinit(&header->cpu_sockets);
}
