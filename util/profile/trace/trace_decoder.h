/* libtraceevent, for one format and one thread. Neither formats nor samples need be sound. */
#pragma once

#include "base/text.h"
#include "session/format/tracing.h"

struct trace_field {
	char *name;
	u16 offset, size; /* a size of 0 takes the rest of the sample */
	bool is_common;	  /* all tracepoints have it */
	bool is_string;
	bool is_dynamic;  /* it holds the offset and the size of its value */
	bool is_relative; /* and that offset counts from its end */
};

typedef VECTOR(struct trace_field) trace_field_vector;

/* A function of the kernel; `name` is NULL if there is none at the address. */
struct kernel_function {
	const char *name, *module;
	u64 start;
};

struct function_finder {
	struct kernel_function (*find)(const void *context, u64 address);
	const void *context;
};

struct trace_decoder;

/* NULL if the format is damaged. */
struct trace_decoder *trace_decoder_create(const struct tracing_data *data,
					   const struct trace_format *format,
					   struct function_finder finder);
void trace_decoder_destroy(struct trace_decoder *decoder);

/* The common ones first. The caller frees their names. */
void trace_decoder_list_fields(const struct trace_decoder *decoder, trace_field_vector *fields);

/* Takes the RAW bytes of a sample, which the calls below then print. */
void trace_decoder_load(struct trace_decoder *decoder, struct cursor raw);

/* Each yields text that holds until the next call, or NULL if the format misleads the library. */
const char *trace_decoder_text(struct trace_decoder *decoder);
const char *trace_decoder_all_fields(struct trace_decoder *decoder);
const char *trace_decoder_field(struct trace_decoder *decoder, size_t index);
