/* The reports about a recording itself: its header, records and tasks. */
#pragma once

#include "analysis/analysis.h"
#include "console/message.h"

/* Whether one of them takes the place of the profile. */
bool inspection_replaces_report(const struct inspect_settings *inspect);

enum status run_inspection(struct settings *settings, struct stopwatch *watch);

/* What the user asked for above and below the tables; nothing by default. */
void add_requested_headers(struct text *out, const struct analysis *analysis);
MUST_CHECK struct error *add_requested_counts(struct text *out, const struct analysis *analysis);
