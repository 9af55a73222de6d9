/* The tracepoints of a scan, and which of their fields are keys. */
#pragma once

#include "profile/trace/trace_values.h"

struct key;
struct scan;

typedef VECTOR(const struct key *) key_vector;

/* The keys that one word of --sort stands for. */
struct trace_word {
	char *word;
	key_vector keys;
};

/* All zeros is none. */
struct traces {
	VECTOR(struct traced_event) events; /* of each recording in turn */
	struct traced_event latecomer;	    /* see struct traced_events */
	bool raw;			    /* fields are shown as they are stored */
	bool one_table;			    /* all events are side by side */
	bool text_is_key;

	VECTOR(struct trace_word) words;
	u32 column_count;

	struct trace_values values; /* of all workers, after traces_describe() */
	VECTOR(struct arena) texts; /* by worker */
};

/* Once the recordings are open. */
void traces_init(struct scan *scan, bool raw, bool one_table);
void traces_deinit(struct traces *traces);

struct traced_events traces_of_recording(const struct traces *traces,
					 const struct recording *recording);

/* Whether any, or else all, events are tracepoints that the recordings describe. */
bool traces_have_formats(const struct traces *traces, bool all);

/* Before the scan, if the `trace` key is used. */
void traces_want_text(struct traces *traces);

/* Chooses the bytes that tell its values apart. Call it when its columns have changed. */
void traced_event_plan_key(struct traced_event *event);

/* Fills in `fields`, unless that has been done. A format that cannot be read counts as damage. */
void traced_event_read_fields(struct traced_event *event);

/* Records damage: "the format of 'EVENT' ", and then `what`. */
void traced_event_damaged(const struct traced_event *event, const char *what);
