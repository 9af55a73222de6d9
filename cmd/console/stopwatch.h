/* The time that each pass takes, for --timing and for progress. */
#pragma once

#include "base/text.h"

struct stopwatch {
	double started, lap_started, lap_cpu;
	struct text laps;
};

void stopwatch_init(struct stopwatch *watch);
void stopwatch_deinit(struct stopwatch *watch);

double stopwatch_seconds(const struct stopwatch *watch);

/* Ends a pass. */
void stopwatch_lap(struct stopwatch *watch, const char *pass);

/* The passes, their total and the peak of memory, on standard error. */
void stopwatch_print(struct stopwatch *watch);
