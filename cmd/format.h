/* The forms that output can take, and what each asks of the other settings. */
#pragma once

#include "analysis/analysis.h"
#include "console/destination.h"

/* NULL past the last. */
const char *format_name(enum format format);

/* --format, else what the output file's name implies, else FORMAT_TEXT. */
enum format format_of(const struct settings *settings);

/* For a report: refuses what its format cannot honour, and sets what that needs. */
MUST_CHECK struct error *settle_report_format(struct settings *settings);

/* Writes a report in any format but text. */
void write_formatted_report(struct writer *writer, const struct analysis *analysis);

/* The note on events that folded stacks leave out. */
void note_unshown_events(const struct analysis *analysis, struct pool *notes);
