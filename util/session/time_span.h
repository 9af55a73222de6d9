/* When a recording's first and last samples were taken. */
#pragma once

#include "session/input/input.h"

struct time_span {
	u64 first, last;
};

/*
 * From the header if it says; else the input is read an extra time, a pipe through a temporary
 * file. Call it before session_read(). Zeros if no sample has a time.
 */
MUST_CHECK struct error *input_time_span(struct input *input, unsigned workers,
					 struct time_span *span);
