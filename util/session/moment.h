/*
 * When a record takes effect. Moments ascend in the order in which perf, which sorts every record,
 * would act on them: by batch, then time, then position. A sample sees each change whose moment is
 * not after its own. Documentation/architecture.md derives this.
 */
#pragma once

#include "base/types.h"

typedef u128 moment;

#define MOMENT_NEVER (~(moment)0)

/* `position` counts the records read so far that are not samples, this one included. */
static inline moment moment_of(u32 batch, u64 time, u32 position)
{
	return (moment)batch << 96 | (moment)time << 32 | position;
}

static inline u64 moment_time(moment when)
{
	return (u64)(when >> 32);
}

static inline u32 moment_batch(moment when)
{
	return (u32)(when >> 96);
}
