/* Refusals of requests that the recordings cannot meet. Each says what to do instead. */
#pragma once

#include "analysis.h"

/* Refuses an operand that is a recording, and was surely meant for -i. */
MUST_CHECK struct error *check_no_recording_among(const string_vector *operands);

/* Once the recordings are open: the output must not replace an input. */
MUST_CHECK struct error *check_inputs_kept(const struct analysis *analysis);

/* Once the columns are planned: the events must have been recorded with what those need. */
MUST_CHECK struct error *check_recorded(const struct analysis *analysis);

/* Once the recordings are read: there must be samples, and the one of --event must exist. */
MUST_CHECK struct error *check_scanned(const struct analysis *analysis);

/* Once the rows are made: --total-cycles must have something to show. */
MUST_CHECK struct error *check_for_cycles(const struct profile *profile);
