/* The renderings of a profile other than the table. Documentation/formats.md describes them. */
#pragma once

#include "output/writer.h"
#include "profile/rows/profile.h"

struct format_style {
	double percent_limit;
	bool counts_samples; /* beside periods, or instead where there is room for one number */
	bool sort_given;     /* the user chose the keys */
	bool is_time_slice;  /* only some of the recording's time is covered */
	bool damaged;
	bool stable_names;
	const struct pool *notes;
	const struct pool *filters; /* as options, such as `--comms=sh` */
};

typedef void format_writer(struct writer *writer, const struct profile *profile,
			   const struct format_style *style);

format_writer write_json, write_csv;

/* These need a profile with `keeps_stacks`. Folded stacks are those of the first event. */
format_writer write_folded, write_pprof, write_html;
