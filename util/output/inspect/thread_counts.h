/* The counts that `perf record -s` reads from each thread as it ends, for --threads. */
#pragma once

#include "machine/machine.h"

/* A column for each event; with `one_per_line`, a line for each thread and event. */
void text_add_thread_counts(struct text *out, const struct machine *machine, bool one_per_line);
