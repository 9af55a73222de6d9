/* Telling the events of a run apart, and recognising them in another run. */
#pragma once

#include "base/pool.h"
#include "base/text.h"

/* Each is unique within its run: a second of the same text ends in ` #2`. */
struct event_label {
	const char *name;
	const char *counts; /* without the terms and modifiers that only say how to sample */
};

struct event_labels {
	struct event_label *items;
	struct pool names, counts; /* own the strings */
};

/* `names` are those of one run's events, in the order of recording; so are the labels. */
void event_labels_init(struct event_labels *labels, const string_vector *names);
void event_labels_deinit(struct event_labels *labels);
