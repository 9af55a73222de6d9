/* The system's clocks, and the times of files. */
#pragma once

#include "base/types.h"

#include <time.h>

static inline int timespec_compare(struct timespec a, struct timespec b)
{
	return COMPARE(a.tv_sec, b.tv_sec) ?: COMPARE(a.tv_nsec, b.tv_nsec);
}

static inline double timespec_seconds(struct timespec time)
{
	return (double)time.tv_sec + (double)time.tv_nsec / (double)NANOSECONDS;
}

static inline double clock_seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return timespec_seconds(now);
}
