/* Samples one by one, as `perf script` lays them out. */
#pragma once

#include "output/script/script_fields.h"
#include "output/writer.h"
#include "profile/replay.h"

enum time_base {
	TIME_ABSOLUTE,
	TIME_FROM_FIRST, /* of the samples that are printed */
	TIME_FROM_PREVIOUS,
};

struct script_style {
	struct script_fields fields;
	enum time_base time_base;
	bool inline_frames;
};

/* What the scan has to count for the samples of these events to be printed in this style. */
struct key_needs script_needs(const struct script_style *style, const struct event_list *events);

/* For `input` and the result, see replay_run(). */
struct unwind_counts write_script(struct writer *writer, struct scan *scan, struct namer *namer,
				  struct input *input, const struct replay_options *options,
				  const struct script_style *style);
