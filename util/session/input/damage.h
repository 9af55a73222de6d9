/* What was wrong with the input. Reading goes on, and only the first few places are kept. */
#pragma once

#include "base/workers.h"
#include "session/format/record.h"

#define DAMAGE_KEPT 3

struct damage {
	struct input_position position;
	char *message;
};

struct damage_log {
	pthread_mutex_t lock;
	u64 count;
	struct damage first[DAMAGE_KEPT]; /* in input order, whichever thread found them */
};

void damage_log_init(struct damage_log *log);
void damage_log_deinit(struct damage_log *log);

/* Any thread may call this. */
void damage_add(struct damage_log *log, struct input_position position, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* Logs why a sample could not be decoded. `event` is what event_of_sample() gave. */
void damage_add_sample(struct damage_log *log, struct input_position position,
		       const struct event *event, bool salvaged);
