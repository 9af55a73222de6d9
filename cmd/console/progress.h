/* A line on a terminal that shows how far a long read has come. */
#pragma once

#include "stopwatch.h"

struct progress {
	const struct stopwatch *watch;
	double due;
	bool drawn;
};

struct progress progress_start(const struct stopwatch *watch);

/* As sink.progress, with a struct progress. */
void progress_update(void *context, u64 bytes_read, u64 total);

void progress_clear(const struct progress *progress);
