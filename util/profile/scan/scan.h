/* Recordings, reduced to observations. Any number of profiles can be built on one scan. */
#pragma once

#include "profile/scan/observer.h"
#include "session/sample_counts.h"
#include "session/session.h"

struct recording {
	struct input input;
	struct machine machine;
	struct input_counts counts;
	struct sample_counts samples; /* before any filter */
	u32_vector merged_events;     /* for each of its events, the index in the scan's `events` */
};

struct scan {
	struct dso_table dsos;
	struct binaries *binaries;
	struct unwind_tables *unwind_tables;
	VECTOR(struct recording *) recordings;
	struct traces traces;

	/* After scan_run(): */
	struct facet_layout layout;
	VECTOR(struct observations *) parts;
	/* Those of the same name in different recordings are one. */
	VECTOR(const struct event *) events;
	u64_vector recorded_samples, lost_samples; /* by event, and before any filter */
	string_vector stack_methods; /* by event: that of the first recording with samples of it */
};

/* Call scan_deinit() whatever the result. */
MUST_CHECK struct error *scan_init(struct scan *scan, const struct symbol_options *symbols);
void scan_deinit(struct scan *scan);

/* Opens a recording and reads its header; see input_open(). */
MUST_CHECK struct error *scan_open(struct scan *scan, const char *path, bool force);

/* Reads every recording that was opened. */
void scan_run(struct scan *scan, const struct scan_options *options);

bool scan_is_damaged(const struct scan *scan);

/* Of the first recording, for words that differ between processors. */
static inline u16 scan_elf_machine(const struct scan *scan)
{
	return scan->recordings.items[0]->input.header.elf_machine;
}

/* Whether some event of some recording has all these sample fields. */
bool scan_has_fields(const struct scan *scan, u64 fields);

/* Whether some recording has a group of events. */
bool scan_has_groups(const struct scan *scan);

/* Whether every recording says when its tasks started and stopped running. */
bool scan_has_switches(const struct scan *scan);

/* Whether nearly every sample was taken while one task ran alone. Needs FACET_PARALLELISM. */
bool scan_is_serial(const struct scan *scan);
