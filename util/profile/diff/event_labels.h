/* Telling the events of a run apart, and recognising them in another run. */
#pragma once

#include "base/int_map.h"
#include "base/pool.h"

/* Each is unique within its run: a second of the same text ends in ` #2`. */
struct event_label {
	const char *name;
	const char *counts; /* without the terms and modifiers that only say how to sample */
};

struct numbering {
	struct pool strings;
	struct int_map uses; /* by the id of a string */
};

/* It owns the labels' strings. All zeros is ready. */
struct event_labeller {
	struct numbering names, counts;
};

/* Takes the events of one run, in the order of recording. */
struct event_label event_label_next(struct event_labeller *labeller, const char *name);

void event_labeller_deinit(struct event_labeller *labeller);
