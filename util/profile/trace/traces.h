/* The tracepoints of a scan: which of their fields are keys, and the text of their values. */
#pragma once

#include "base/error.h"
#include "base/workers.h"
#include "profile/trace/trace_values.h"

struct key;
struct namer;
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
	struct traced_event latecomer;
	bool raw;	/* fields are shown as they are stored */
	bool one_table; /* all events are side by side */
	bool text_is_key;

	VECTOR(struct trace_word) words;
	u32 column_count;

	struct trace_values values;
	VECTOR(struct arena) texts;
};

/* Once the recordings are open. */
void traces_init(struct scan *scan, bool raw, bool one_table);
void traces_deinit(struct traces *traces);

struct traced_events traces_of_recording(const struct traces *traces,
					 const struct recording *recording);

/* Whether any, or else all, events are tracepoints that the recordings describe. */
bool traces_have_formats(const struct traces *traces, bool all);

/*
 * The keys for `FIELD`, `EVENT.FIELD`, `EVENT.*` or `trace_fields`, each with an optional `/raw`.
 * Sets `*keys` to NULL if the word is none of these.
 */
MUST_CHECK struct error *traces_keys_named(struct traces *traces, const char *word,
					   const key_vector **keys);

/* Before the scan, if the `trace` key is used. */
void traces_want_text(struct traces *traces);

/* After the scan: gives each distinct value its text and its cells. */
void traces_describe(struct scan *scan, const struct namer *namer, unsigned workers);

/* Or, for the samples of the scan's one recording as they go by again, their text one by one. */
struct describing *describing_start(struct scan *scan, const struct namer *namer, unsigned workers);
void describing_finish(struct describing *job);

/* It holds until the worker's next call. */
const char *trace_text_of(struct describing *job, const struct sample *sample, unsigned worker);

/* For these files. */
void traced_event_read_fields(struct traced_event *event);
void traced_event_damaged(const struct traced_event *event, const char *what);
const struct key *trace_key_create(const struct traces *traces, u32 column, const char *name);
