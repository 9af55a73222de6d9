/* Call graphs as text. */
#pragma once

#include "profile/calls/call_graph.h"

enum graph_mode {
	GRAPH_NONE,
	GRAPH_ABSOLUTE,
	GRAPH_FRACTAL,
	GRAPH_FLAT,
	GRAPH_FOLDED,
};

enum graph_value {
	GRAPH_PERCENT,
	GRAPH_PERIOD,
	GRAPH_COUNT,
};

struct graph_style {
	enum graph_mode mode;
	enum graph_value value;
	double threshold;    /* in percent */
	u32 limit;	     /* on siblings, or on chains; 0 for none */
	bool omits_own_name; /* the row already starts with it */
	bool colour;
	const char *separator; /* between folded frames */
};

/* What to ask graph_build() for. `total` is the event's period. */
struct graph_request graph_request_for(const struct profile *profile,
				       const struct graph_style *style, u64 total);

void text_add_graph(struct text *out, const struct profile *profile, const struct call_graph *graph,
		    const struct graph_style *style, u64 total);

/* The number that labels a branch. A share is taken of `whole`. */
void text_add_graph_value(struct text *out, const struct graph_style *style, struct cost cost,
			  u64 whole);
