/* The events of a recording, and where each puts the fields of its records. */
#pragma once

#include "base/cursor.h"
#include "base/int_map.h"
#include "session/format/abi.h"

#define EVENT_LIMIT 65535

/* The parts of perf_event_attr that a report uses, in host byte order. */
struct event_attr {
	u32 type;
	u32 size;
	u64 config;
	u64 period; /* or the frequency, with ATTR_FREQ */
	u64 sample_type;
	u64 read_format;
	u64 flags; /* ATTR_* */
	u32 breakpoint_type;
	u64 breakpoint_address;
	u64 branch_sample_type;
	u64 user_register_mask;
	u32 clock_id;
	u64 interrupt_register_mask;
};

/* Offsets from the start of a sample record; 0 for a field that the event lacks. */
struct sample_layout {
	u8 ip, tid, time, address, id, cpu, period;
	u8 fixed_size;	  /* the record header and the fields above */
	bool has_details; /* more fields follow */
};

/* Distances from the end of a kernel record that is no sample; 0 for a missing field. */
struct trailer_layout {
	u8 tid, time, id, cpu;
	u8 size;
};

struct event {
	u32 index;
	struct event_attr attr;
	byte_vector raw_attr; /* as stored, for printing */
	u64_vector ids;
	char *name;
	bool is_named; /* by the recording, rather than after its attribute */
	struct sample_layout sample;
	struct trailer_layout trailer;

	const struct event *leader; /* itself, unless it is a member of a group */
	u32 group_size;		    /* of a leader, itself included; 0 without a group */
	char *group_name;
	bool has_branch_counters;
	bool reads_counters; /* with ids; without, nothing says whose the values are */
	bool is_off_cpu;

	_Atomic u64 lost_in_buffer; /* from LOST records */
	_Atomic u64 lost_samples; /* from LOST_SAMPLES records, which count the same losses again */
	_Atomic u64 dropped_samples; /* on purpose, by a BPF filter */
};

#define DETAIL_FIELDS                                                                              \
	~(SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR | SAMPLE_ID |     \
	  SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_PERIOD)

/* Gives a field the word at `*next`, if the event has it. */
static inline u8 place_field(u64 sample_type, u64 field, u8 *next)
{
	if (!(sample_type & field))
		return 0;
	*next += sizeof(u64);
	return *next - sizeof(u64);
}

static ALWAYS_INLINE struct sample_layout sample_layout_of(u64 type)
{
	struct sample_layout layout;
	u8 next = RECORD_HEADER_SIZE;
	const u8 identifier = place_field(type, SAMPLE_IDENTIFIER, &next);

	layout.ip = place_field(type, SAMPLE_IP, &next);
	layout.tid = place_field(type, SAMPLE_TID, &next);
	layout.time = place_field(type, SAMPLE_TIME, &next);
	layout.address = place_field(type, SAMPLE_ADDR, &next);
	layout.id = place_field(type, SAMPLE_ID, &next);
	layout.id = identifier ?: layout.id;
	place_field(type, SAMPLE_STREAM_ID, &next);
	layout.cpu = place_field(type, SAMPLE_CPU, &next);
	layout.period = place_field(type, SAMPLE_PERIOD, &next);
	layout.fixed_size = next;
	layout.has_details = type & DETAIL_FIELDS;
	return layout;
}

struct event_list {
	VECTOR(struct event *) all;
	struct int_map index_by_id;
	bool time_offsets_differ;      /* so a sample's event must be known before its time */
	_Atomic bool has_final_losses; /* the recorder has written each event's own count */
	bool read_counters;	       /* some do */
};

/* Takes the attribute that an ATTR record starts with. The record must be whole. */
struct cursor event_attr_take(struct cursor *body);

/* What an older, shorter attribute lacks is zero. */
struct event_attr event_attr_decode(struct cursor stored);

/* Appends the event of an attribute. NULL if it is too short, or past EVENT_LIMIT. */
struct event *event_list_add(struct event_list *events, struct cursor attr);
void event_list_add_ids(struct event_list *events, struct event *event, struct cursor ids);
void event_list_deinit(struct event_list *events);

/* NULL for an id that no event lists. */
static inline struct event *event_by_id(const struct event_list *events, u64 id)
{
	if (events->all.count == 1 || (events->all.count && id == 0))
		return events->all.items[0];

	const u64 *index = int_map_find(&events->index_by_id, id);
	return index ? events->all.items[*index] : NULL;
}

/* The event of a SAMPLE record, or NULL. The first event says where all of them keep the id. */
static inline const struct event *event_of_sample(const struct event_list *events, const u8 *record,
						  size_t size, bool swap)
{
	if (unlikely(!events->all.count))
		return NULL;

	const struct event *first = events->all.items[0];
	if (events->all.count == 1 || !first->sample.id)
		return first;
	if (size < first->sample.id + sizeof(u64))
		return NULL;
	return event_by_id(events, load_u64(record + first->sample.id, swap));
}

static inline bool event_has_fields(const struct event *event, u64 fields)
{
	return (event->attr.sample_type & fields) == fields;
}

/* How its stacks were recorded: "none", "fp", "dwarf" or "lbr". */
const char *event_stack_method(const struct event *event);

void event_rename(struct event *event, const char *name);

/* The name that perf gives an event when the recording has none. The caller frees it. */
char *event_name_from_attr(const struct event_attr *attr);

/*
 * Events share their buffers, and a LOST record names whichever wrote next. So those count only if
 * the recorder, being old or killed, has left nothing better.
 */
static inline u64 event_losses(const struct event_list *events, const struct event *event)
{
	return MAX((u64)event->lost_samples, events->has_final_losses ? 0 : event->lost_in_buffer);
}
