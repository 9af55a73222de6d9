/* What a recording says about itself, for --header. */
#pragma once

#include "session/input/input.h"

/* `full` includes the topology and the caches. */
void text_add_header(struct text *out, const struct input *input, bool full);

/* One section, which need not be the header's. False if the feature has no text. */
bool text_add_feature(struct text *out, const struct header *header, u64 feature,
		      struct cursor section);

/* Such as "HOSTNAME"; NULL for a feature that we do not know. */
const char *feature_name(u64 feature);
