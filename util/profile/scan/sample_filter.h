/* Samples that are dropped before anything is counted, so that totals shrink too. */
#pragma once

#include "base/error.h"
#include "base/ranges.h"
#include "session/format/sample.h"
#include "session/time_span.h"

/* A part of a recording's duration, from 0 to 1. */
struct time_slice {
	double start, end;
};

/* The names of the events whose samples start and stop the counting; either may be NULL. */
struct switches {
	const char *on, *off;
	bool shown; /* the samples that switch are counted too */
};

/* Follows the switches through one recording's samples, which must come in order. */
struct gate {
	const struct event *on, *off;
	bool shows_switches;
	bool closed;
};

struct gate gate_for(const struct switches *switches, const struct event_list *events);

static inline bool gate_admits(struct gate *gate, const struct event *event)
{
	if (event != (gate->closed ? gate->on : gate->off))
		return !gate->closed;
	gate->closed = !gate->closed;
	return gate->shows_switches;
}

/* An empty list lets everything through. */
struct sample_filter {
	range_vector cpus;
	range_vector times; /* in nanoseconds */
	struct switches switches;
	/* sample_filter_place_slices() makes times of them. */
	VECTOR(struct time_slice) slices;
};

/* Such as `0,2-5`. */
MUST_CHECK struct error *ranges_parse(const char *text, range_vector *ranges);

/*
 * `START,END` in seconds, either of them optional; several are separated by blanks. Or slices such
 * as `10%/2` and `30%-50%`, separated by commas. They replace any that the filter had.
 */
MUST_CHECK struct error *sample_filter_parse_times(struct sample_filter *filter, const char *text);

/* Replaces the times, so that it can be done for one recording after another. */
void sample_filter_place_slices(struct sample_filter *filter, struct time_span span);

static inline bool ranges_allow(const range_vector *ranges, u64 value)
{
	return !ranges->count || ranges_contain(ranges, value);
}

static inline bool sample_filter_is_empty(const struct sample_filter *filter)
{
	return !filter->cpus.count && !filter->times.count;
}

static inline bool sample_filter_allows(const struct sample_filter *filter,
					const struct sample *sample)
{
	return ranges_allow(&filter->cpus, (u32)sample->cpu) &&
	       ranges_allow(&filter->times, sample->time);
}

void sample_filter_deinit(struct sample_filter *filter);
