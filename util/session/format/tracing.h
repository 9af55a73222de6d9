/* The tracing data of a recording: the kernel's description of each tracepoint, as text. */
#pragma once

#include "base/cursor.h"
#include "base/int_map.h"

struct trace_format {
	const char *system;
	char *name; /* `system:event` */
	struct cursor text;
};

/* It points into the section that it was read from. All zeros describes nothing. */
struct tracing_data {
	bool big_endian;
	bool swap;    /* that is not our order */
	u8 long_size; /* the kernel's */
	VECTOR(struct trace_format) formats;
	struct int_map index_by_id;
	struct cursor strings; /* constants that samples point to, as `0xADDRESS : "TEXT"` */
};

/* Keeps the formats that precede any damage, and sets `section->failed` if there is some. */
void tracing_data_read(struct tracing_data *data, struct cursor *section);
void tracing_data_deinit(struct tracing_data *data);

/* `id` is the config of a tracepoint event. NULL if it is not described. */
const struct trace_format *tracing_data_format(const struct tracing_data *data, u64 id);
