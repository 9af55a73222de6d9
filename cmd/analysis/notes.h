/* What the user should know about a result. A healthy recording gives none of it. */
#pragma once

#include "analysis.h"
#include "console/message.h"

/* One line for each damaged place. */
void collect_damage(const struct scan *scan, struct pool *lines);

/* Says what is damaged, and returns the status for that. */
enum status report_damage(const struct scan *scan);

/* As fail(), but first says what was damaged, since that is often the cause. */
enum status fail_after_damage(const struct scan *scan, struct error *error);

/* Why a recording has no samples. */
const char *contents_besides_samples(const struct recording *recording);

/* One line each, such as lost samples and missing names. The caller frees the pool. */
void collect_notes(const struct analysis *analysis, struct pool *notes);

/* The notes, unless the user asked for quiet, and then the damage. */
enum status report_notes(const struct analysis *analysis);

/* The parts of collect_notes() that are about names and about stacks. */
void note_missing_names(const struct analysis *analysis, struct pool *notes);
void note_incomplete_stacks(const struct scan *scan, struct pool *notes);
