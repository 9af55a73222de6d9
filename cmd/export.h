/* Reports in formats other than text, and what each asks of the other settings. */
#pragma once

#include "analysis/analysis.h"

/* For a report: refuses what its format cannot honour, and sets what that needs. */
MUST_CHECK struct error *settle_report_format(struct settings *settings);

/* Writes a report in any format but text. */
void write_formatted_report(struct writer *writer, const struct analysis *analysis);
