/* How many records of each type a recording has, and how many samples of each event. */
#pragma once

#include "session/reader/walker.h"
#include "session/sample_counts.h"

/* `keep_empty` also lists the types and events that do not occur. */
void text_add_record_counts(struct text *out, const struct header *header,
			    const struct input_counts *records, const struct sample_counts *samples,
			    bool keep_empty);
