#include "output/browser/scroller.h"

#include "output/browser/terminal.h"

static u32 last_line(const struct scroller *scroller, size_t item)
{
	return scroller->height ? scroller->height(scroller->context, item) - 1 : 0;
}

bool scroller_step(const struct scroller *scroller, struct position *position, s64 lines)
{
	for (; scroller->count && lines > 0; lines--) {
		if (position->line < last_line(scroller, position->item))
			position->line++;
		else if (position->item + 1 < scroller->count)
			*position = (struct position){ position->item + 1, 0 };
		else
			break;
	}
	for (; scroller->count && lines < 0; lines++) {
		if (position->line)
			position->line--;
		else if (position->item)
			position->line = last_line(scroller, --position->item);
		else
			break;
	}
	return !lines;
}

static void turn_page(struct scroller *scroller, s64 lines)
{
	scroller_step(scroller, &scroller->top, lines);
	scroller_step(scroller, &scroller->cursor, lines);
}

bool scroller_press(struct scroller *scroller, int key, u32 page)
{
	if (key == PRESS_UP || key == PRESS_DOWN)
		scroller_step(scroller, &scroller->cursor, key == PRESS_UP ? -1 : 1);
	else if (key == PRESS_PAGE_DOWN || key == ' ')
		turn_page(scroller, page);
	else if (key == PRESS_PAGE_UP)
		turn_page(scroller, -(s64)page);
	else if (key == PRESS_HOME)
		scroller->cursor = (struct position){ 0 };
	else if (key == PRESS_END)
		scroller->cursor = (struct position){ SIZE_MAX, UINT32_MAX };
	else
		return false;
	scroller_settle(scroller, page);
	return true;
}

/* NO_ID if the cursor is out of sight. */
static u32 cursor_row(const struct scroller *scroller, u32 page)
{
	u32 row = 0;

	scroller_for_each(at, scroller, page) {
		if (position_equal(at, scroller->cursor))
			return row;
		row++;
	}
	return NO_ID;
}

void scroller_jump(struct scroller *scroller, size_t item, u32 page)
{
	scroller->cursor = (struct position){ item, 0 };
	if (cursor_row(scroller, page) != NO_ID)
		return;
	scroller->top = scroller->cursor;
	scroller_step(scroller, &scroller->top, -(s64)(page / 2));
}

static void clamp(const struct scroller *scroller, struct position *position)
{
	position->item = MIN(position->item, scroller->count - 1);
	if (position->line)
		position->line = MIN(position->line, last_line(scroller, position->item));
}

static bool is_before(struct position a, struct position b)
{
	return a.item < b.item || (a.item == b.item && a.line < b.line);
}

/* The window must show the cursor, and no empty lines while there are others above it. */
u32 scroller_settle(struct scroller *scroller, u32 page)
{
	if (!scroller->count) {
		scroller->top = scroller->cursor = (struct position){ 0 };
		return NO_ID;
	}
	clamp(scroller, &scroller->cursor);
	clamp(scroller, &scroller->top);
	if (is_before(scroller->cursor, scroller->top))
		scroller->top = scroller->cursor;

	struct position bottom = scroller->top;
	scroller_step(scroller, &bottom, page - 1);
	scroller->top = is_before(bottom, scroller->cursor) ? scroller->cursor : bottom;
	scroller_step(scroller, &scroller->top, 1 - (s64)page);
	return cursor_row(scroller, page);
}
