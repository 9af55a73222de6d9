/* The settings of an event, spelled as in perf_event_open(2). */
#pragma once

#include "base/text.h"
#include "session/format/header.h"

/* Adds `, NAME = VALUE` for each setting of a stored attribute that is not zero. */
void text_add_attr(struct text *out, const struct header *header, struct cursor stored);
