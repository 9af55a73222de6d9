/*
 * How many tasks were running at each moment: one at the start, one more at each switch in, and one
 * fewer at each switch out or exit.
 */
#pragma once

#include "machine/history.h"
#include "session/format/record.h"

struct parallelism_change {
	moment since;
	u32 level;
};

/* All zeros keeps no history, which has an entry for each switch. */
struct parallelism {
	u32 limit;
	s64 running;
	VECTOR(struct parallelism_change) changes;
};

/* Starts keeping one. Levels stay within 1 and the number of CPUs, which is 0 if unknown. */
void parallelism_start(struct parallelism *parallelism, u32 cpus);
void parallelism_deinit(struct parallelism *parallelism);

/* For a SWITCH, SWITCH_CPU_WIDE or EXIT. */
void parallelism_apply(struct parallelism *parallelism, const struct record *record);

u32 parallelism_at(const struct parallelism *parallelism, moment when, struct validity *validity);
