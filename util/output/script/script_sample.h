/* One sample as `script` prints it, and the state that the printing of all samples shares. */
#pragma once

#include "output/script/script.h"
#include "output/script/script_code.h"
#include "profile/naming/trace_text.h"

#include <stdalign.h>

/* How the samples of one event are printed. */
struct event_style {
	u32 fields;
	bool shows_stacks;
	bool faults; /* so its data address is worth a name */
	struct text label;
};

struct printer {
	alignas(64) struct text out;	     /* a cache line each */
	VECTOR(struct frame_printer) frames; /* one for each set of fields */
};

struct script {
	struct writer *writer;
	const struct namer *namer;
	const struct script_style *style;
	struct stack_naming naming;
	struct trace_printer *tracepoints;
	VECTOR(struct event_style) events;
	u64 time_origin; /* unless times are absolute; then there is only one worker */
	struct printer printers[WORKER_LIMIT];
};

/* One sample that is being printed. */
struct entry {
	struct script *script;
	unsigned worker;
	struct text *out;
	struct replayer *replayer;
	const struct sample *sample;
	const struct event_style *event;
};

/* Adds the sample's line, or its lines if it has a stack. */
void script_add_entry(const struct entry *entry);
