/*
 * When a record takes effect. Moments ascend in the order in which perf, which sorts every record,
 * would act on them: by batch, then time, then position. A sample sees each change whose moment is
 * not after its own. Documentation/architecture.md derives this.
 */
#pragma once

#include "base/types.h"

typedef struct {
	u64 time; /* 0 for a record without one */
	u32 batch;
	u32 position; /* the records read so far that are not samples, this one included */
} moment;

#define FIRST_MOMENT ((moment){ 0 })

static inline bool moment_before(moment a, moment b)
{
	if (a.batch != b.batch)
		return a.batch < b.batch;
	return a.time != b.time ? a.time < b.time : a.position < b.position;
}
