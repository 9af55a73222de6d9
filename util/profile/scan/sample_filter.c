#include "profile/scan/sample_filter.h"

#include <ctype.h>
#include <math.h>

/* Leaves `*value` alone, and returns false, if there are no digits or too many. */
static bool take_number(const char **text, u64 *value)
{
	const size_t digits = strspn(*text, "0123456789");

	if (!digits || digits > 10)
		return false;
	*value = strtoull(*text, NULL, 10);
	*text += digits;
	return true;
}

static bool take_character(const char **text, char wanted)
{
	return **text == wanted && ++*text;
}

struct error *ranges_parse(const char *text, range_vector *ranges)
{
	const char *at = text;

	do {
		struct range range;

		at += strspn(at, " ");
		if (!take_number(&at, &range.first))
			break;
		range.last = range.first;
		if ((take_character(&at, '-') && !take_number(&at, &range.last)) ||
		    range.last < range.first)
			break;
		vector_push(ranges, range);
		if (!*at) {
			ranges_settle(ranges);
			return NULL;
		}
	} while (take_character(&at, ','));
	return error_new("'%s' is not a list of numbers such as 0,2-5", text);
}

static void take_seconds(const char **text, u64 *nanoseconds)
{
	u64 seconds = 0;

	if (!take_number(text, &seconds) && **text != '.')
		return;
	*nanoseconds = seconds * NANOSECONDS;
	if (!take_character(text, '.'))
		return;
	for (u64 unit = NANOSECONDS / 10; unit && isdigit((u8) * *text); unit /= 10)
		*nanoseconds += unit * (*(*text)++ - '0');
}

static struct error *parse_spans(const char *text, range_vector *ranges)
{
	for (const char *at = text + strspn(text, " "); *at; at += strspn(at, " ")) {
		struct range range = { 0, 0 };

		take_seconds(&at, &range.first);
		if (take_character(&at, ','))
			take_seconds(&at, &range.last);
		range.last = range.last ?: UINT64_MAX;
		if (*at && *at != ' ')
			return error_new("'%s' is not a span of seconds such as 10.5,12", text);
		if (range.last < range.first)
			return error_new("'%s' ends before it starts", text);
		vector_push(ranges, range);
	}
	ranges_settle(ranges);
	return NULL;
}

static bool take_share(const char **text, double *share)
{
	char *end;

	*share = strtod(*text, &end) / 100;
	if (end == *text)
		return false;
	*text = end;
	return take_character(text, '%');
}

static bool take_slice(const char **text, struct time_slice *slice)
{
	double share;
	u64 number = 1;

	if (!take_share(text, &share))
		return false;
	if (take_character(text, '-')) {
		slice->start = share;
		return take_share(text, &slice->end);
	}
	if (take_character(text, '/') && !take_number(text, &number))
		return false;
	*slice = (struct time_slice){ share * ((double)number - 1), share * (double)number };
	return true;
}

static struct error *parse_slices(struct sample_filter *filter, const char *text)
{
	const char *at = text;

	for (struct time_slice slice; take_slice(&at, &slice);) {
		if (!(0 <= slice.start && slice.start < slice.end && slice.end <= 1))
			return error_new(
				"'%s' has a slice that is empty, or not within 0%% and 100%%",
				text);
		vector_push(&filter->slices, slice);
		if (!*at)
			return NULL;
		if (!take_character(&at, ','))
			break;
	}
	return error_new("'%s' is not a list of slices such as 10%%/2,30%%-50%%", text);
}

struct error *sample_filter_parse_times(struct sample_filter *filter, const char *text)
{
	filter->times.count = filter->slices.count = 0;
	return strchr(text, '%') ? parse_slices(filter, text) : parse_spans(text, &filter->times);
}

void sample_filter_place_slices(struct sample_filter *filter, struct time_span span)
{
	const double duration = (double)(span.last - span.first);

	filter->times.count = 0;
	vector_for_each(slice, &filter->slices) {
		struct range range = { span.first + (u64)round(slice->start * duration),
				       span.first + (u64)round(slice->end * duration) };

		/* Its end is the start of the next slice. */
		range.last -= range.last > range.first && range.last < span.last;
		vector_push(&filter->times, range);
	}
	ranges_settle(&filter->times);
}

static const struct event *event_named(const struct event_list *events, const char *name)
{
	vector_for_each(event, &events->all)
		if (name && string_equal((*event)->name, name))
			return *event;
	return NULL;
}

struct gate gate_for(const struct switches *switches, const struct event_list *events)
{
	return (struct gate){
		.on = event_named(events, switches->on),
		.off = event_named(events, switches->off),
		.shows_switches = switches->shown,
		.closed = switches->on,
	};
}

void sample_filter_deinit(struct sample_filter *filter)
{
	vector_deinit(&filter->cpus);
	vector_deinit(&filter->times);
	vector_deinit(&filter->slices);
}
