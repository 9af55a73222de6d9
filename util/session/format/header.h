/* What a recording says about itself: its events and its feature sections. */
#pragma once

#include "session/format/record.h"
#include "session/format/tracing.h"

struct feature_section {
	bool present;
	u64 offset; /* in the file; 0 if it came as a record */
	byte_vector bytes;
};

/* All zeros is an empty header. */
struct header {
	bool swap;    /* written in the opposite byte order */
	bool is_pipe; /* the layout, whatever it is read from */
	bool has_old_magic;
	bool has_recovered_events;
	bool has_lost_features;	    /* some or all, with the end of the file */
	u64 data_offset, data_size; /* in file layout */
	struct event_list events;
	struct feature_section features[FEATURE_END];

	/* From the features; NULL or 0 where they do not say. */
	const char *hostname, *release, *arch;
	u16 elf_machine;
	u32 cpus_available, cpus_online;
	u32_vector cpu_sockets;
	u32 lbr_ring_size;
	u32 cache_line_size;
	u64 first_sample_time, last_sample_time;
	struct tracing_data tracing;
};

void header_deinit(struct header *header);

/* Copies a feature section and acts on it. False if a report needs it and it is malformed. */
bool header_add_feature(struct header *header, u64 feature, struct cursor section);

/* After damage: adds the events that are missing from the copy in an EVENT_DESC section. */
void header_recover_events(struct header *header, struct cursor section);

/* The same, if this record of a pipe is that description. */
void header_recover_from_record(struct header *header, const struct record *record);

/* Gives an event without a name that of its tracepoint's format, if the header has one. */
void header_name_tracepoint(const struct header *header, struct event *event);

/* Where no feature names the processor, the registers that were sampled may tell it. */
void header_infer_machine(struct header *header);

/* Whether records of this type describe the recording rather than the run. */
bool header_takes_record(u32 type);

/* Acts on one of them; `payload` is what followed a TRACING_DATA. False if it is malformed. */
bool header_add_record(struct header *header, const struct record *record, struct cursor payload);

static inline struct cursor header_feature(const struct header *header, enum feature feature)
{
	const byte_vector *bytes = &header->features[feature].bytes;

	return cursor_over(bytes->items, bytes->count, header->swap);
}

/* NULL unless the event is a tracepoint that the recording describes. */
static inline const struct trace_format *header_trace_format(const struct header *header,
							     const struct event_attr *attr)
{
	return attr->type == EVENT_TRACEPOINT ? tracing_data_format(&header->tracing, attr->config)
					      : NULL;
}

/* A string as feature sections store it, in place. */
const char *feature_string(struct cursor *section);

/* A feature that is one string, in place; NULL if it is missing or malformed. */
const char *header_string(const struct header *header, enum feature feature);

/* Takes the next entry of the BUILD_ID feature. False at its end, or if the entry is malformed. */
bool feature_next_build_id(struct cursor *section, struct record *entry);

/* Whether some event has all these sample fields. */
bool header_has_fields(const struct header *header, u64 fields);

/* Whether some event has these ATTR_* flags. */
bool header_has_flags(const struct header *header, u64 flags);
