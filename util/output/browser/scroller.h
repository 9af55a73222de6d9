/*
 * A cursor and a window on a list whose items may take several lines. Lines are never numbered
 * from the start, so only the items near the window need to know their height.
 */
#pragma once

#include "base/types.h"

struct position {
	size_t item;
	u32 line;
};

/* All zeros is an empty list. */
struct scroller {
	size_t count;
	u32 (*height)(void *context, size_t item); /* NULL if it is always 1 */
	void *context;
	struct position top, cursor;
};

static inline bool position_equal(struct position a, struct position b)
{
	return a.item == b.item && a.line == b.line;
}

/* Moves by up to that many lines, backwards if negative. False if it got less far. */
bool scroller_step(const struct scroller *scroller, struct position *position, s64 lines);

/* False if the key is not one that moves. `page` is the height of the window. */
bool scroller_press(struct scroller *scroller, int key, u32 page);

/* Puts the cursor on an item, and that in the middle of the window unless it is in sight. */
void scroller_jump(struct scroller *scroller, size_t item, u32 page);

/*
 * After any change: brings the cursor into the list, and the window to the cursor. Returns the
 * cursor's line in the window.
 */
u32 scroller_settle(struct scroller *scroller, u32 page);

/* Runs for each line in the window, with its position. */
#define scroller_for_each(at, scroller, page)                                                      \
	for (struct position at = (scroller)->top, row_ = { 0 };                                   \
	     row_.line < (page) &&                                                                 \
	     (row_.line ? scroller_step(scroller, &at, 1) : (scroller)->count);                    \
	     row_.line++)
