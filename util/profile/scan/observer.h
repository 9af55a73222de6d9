/* One worker's part of a scan: from batches of samples to a private tally of observations. */
#pragma once

#include "profile/scan/branch_kinds.h"
#include "profile/scan/facet.h"
#include "profile/scan/history_sums.h"
#include "profile/scan/sample_filter.h"
#include "profile/scan/traces.h"
#include "session/reader/sink.h"
#include "stacks/stack_reader.h"

struct scan_options {
	enum unit unit;
	struct facet_needs needs;
	const struct sample_filter *filter;
	struct stack_options stacks;
	/* Optional. The samples of other tasks count only in totals, so need no place or stack. */
	bool (*wants_task)(const void *context, const struct task *task);
	const void *task_context;
	u64 time_quantum;   /* for FACET_TIME */
	bool wants_symbols; /* then they are loaded while the scan goes on */
	unsigned workers;
	void (*progress)(void *context, u64 bytes_read, u64 total); /* optional */
	void *progress_context;
};

/* What a worker has counted. */
struct observations {
	const struct recording *recording;
	u32 index; /* among the parts of the scan */
	struct tally tally;
	struct stack_table stacks;
	struct trace_values trace_values;
	struct unwind_counts unwinding;
	struct branch_kinds branch_kinds;
	struct history_sums history_sums;
};

struct observer_setup {
	const struct scan_options *options;
	const struct facet_layout *layout;
	struct machine *machine;
	struct binaries *binaries;
	struct unwind_tables *unwind_tables;
	struct traced_events traced;
};

struct observer;

struct observer *observer_create(const struct observer_setup *setup, struct observations *into);
void observer_add(struct observer *observer, const struct sample_batch *batch);
void observer_destroy(struct observer *observer);

void observations_deinit(struct observations *observations);
