/* The reports about a recording itself: its header, records and tasks. */
#pragma once

#include "analysis/analysis.h"
#include "console/message.h"

/* For those that replace the report. */
enum status run_inspection(struct settings *settings, struct stopwatch *watch);

/* What the user asked for above and below the tables; nothing by default. */
void add_requested_headers(struct text *out, const struct analysis *analysis);
MUST_CHECK struct error *add_requested_counts(struct text *out, const struct analysis *analysis);
