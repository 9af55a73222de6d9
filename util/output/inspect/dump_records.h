/* How a dump describes each type of record other than a sample. */
#pragma once

#include "base/text.h"
#include "session/format/header.h"
#include "session/format/record.h"

/* perf's dump ends a record with this if its report does not act on that type. */
#define UNHANDLED ": unhandled!\n"

struct described {
	const struct header *header;
	const struct record *record;
	struct cursor body; /* what is still to be read */
};

/* The layout is printed first. The function, if there is one, goes on from there. */
struct record_text {
	const char *layout;
	void (*describe)(struct text *out, struct described *it);
};

/* By type. One without a layout has no text. */
extern const struct record_text kernel_record_texts[RECORD_ATTR];
extern const struct record_text recorder_record_texts[RECORD_TYPE_END];

/*
 * Adds `layout`, with a number from `body` for each conversion in it. That is `%`, a size in bytes,
 * and `u`, `d`, `x`, or `#` for hexadecimal with 0x.
 */
void text_add_by_layout(struct text *out, struct cursor *body, const char *layout);

/* Adds a name from the recording, and ends the line. */
void text_add_name_line(struct text *out, const char *name);
