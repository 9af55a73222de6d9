/* One run, as names and sums: what is left of a profile, or of a saved report, for comparing. */
#pragma once

#include "profile/rows/profile.h"

#define REPORT_JSON_FORMAT "maps-report"
#define REPORT_JSON_VERSION 1

struct summary_row {
	const char *values; /* one for each key, each ending in a NUL */
	u64 samples, period, children_period;
};

struct summary_event {
	const char *name, *unit;
	const char *counts;	     /* see struct event_label */
	u64 index;		     /* among those of the recording */
	const char *modes;	     /* in which it counted; NULL if unknown */
	const char *stacks;	     /* how they were recorded; likewise */
	u64 frequency, fixed_period; /* as it was set up; 0 for the other one, or if unknown */
	u64 typical_period;
	u64 samples, recorded_samples, lost_samples;
	u64 period, selected_period;
	VECTOR(struct summary_row) rows;
};

/* All zeros is empty. */
struct summary {
	const char *path;
	const char *cpu; /* NULL if unknown */
	string_vector keys;
	struct pool filters, notes;
	double percent_limit;
	size_t recordings; /* that it is the sum of */
	bool children, stable_names, damaged;
	bool inline_frames, full_source_paths, full_dso_paths, raw_trace, demangled;
	VECTOR(struct summary_event) events;
	struct arena arena;
};

/* Leaves `filters` and `notes` to the caller. */
void summary_from_profile(struct summary *summary, const char *path, const struct profile *profile);

/* Whether the path is that of a saved report rather than a recording. */
bool is_saved_report(const char *path);

/* Call summary_deinit() whatever the result. */
MUST_CHECK struct error *summary_load(struct summary *summary, const char *path);

void summary_deinit(struct summary *summary);

/* Drops the events that do not answer to this name. False if none is left. */
bool summary_keep_event(struct summary *summary, const char *name);

/* Puts the events in the order of recording, and gives them their unique names and `counts`. */
void summary_label_events(struct summary *summary);

/* The run's event that counts the same as this one of any run, or NULL. */
const struct summary_event *summary_event_like(const struct summary *run,
					       const struct summary_event *other);

const char *summary_copy_string(struct summary *summary, const char *string);

/* The place among `keys` of the one that --sort would take this word for, or NO_ID. */
u32 summary_find_key(const struct summary *summary, const char *word);
