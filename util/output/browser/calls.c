/* The view of one function between its callers and its callees. */
#include "output/browser/table.h"
#include "output/percent.h"
#include "profile/calls/call_neighbours.h"

#define SHARE_WIDTH 8
#define DSO_WIDTH 20

static const char help[] = "Enter b          the callers and callees of the selected function\n"
			   "a                annotate it\n"
			   "Esc              back to the view before\n";

/* Its lines are the callers, the costliest last, then the function, then the callees. */
struct calls_view {
	struct view view;
	struct scroller scroller;
	const struct sheet *sheet;
	struct place function;
	struct call_neighbours neighbours;
};

/* NULL for the function itself. */
static const struct neighbour *neighbour_at(const struct calls_view *calls, size_t line)
{
	const size_t middle = calls->neighbours.callers.count;

	return line < middle   ? &calls->neighbours.callers.items[middle - 1 - line]
	       : line > middle ? &calls->neighbours.callees.items[line - middle - 1]
			       : NULL;
}

static const struct place *place_at(const struct calls_view *calls, size_t line)
{
	const struct neighbour *neighbour = neighbour_at(calls, line);

	return neighbour ? &calls->sheet->profile.stack_names.steps.items[neighbour->step]
			 : &calls->function;
}

static void add_share(struct text *out, const struct calls_view *calls, struct cost cost)
{
	text_add_percent(out, percent_of(cost.period, sheet_total(calls->sheet)), SHARE_WIDTH,
			 calls->sheet->style.grid.colour);
}

static void paint_line(const struct calls_view *calls, size_t line, struct text *out)
{
	const struct row_maker *maker = &calls->sheet->profile.maker;
	const struct neighbour *neighbour = neighbour_at(calls, line);
	const struct point point = { .place = *place_at(calls, line) };

	add_share(out, calls, neighbour ? neighbour->cost : calls->neighbours.total);
	if (neighbour) {
		text_printf(out, "%*s  %s  ", SHARE_WIDTH, "",
			    line < calls->neighbours.callers.count ? "caller" : "callee");
	} else {
		add_share(out, calls, calls->neighbours.self);
		text_add(out, "  ─────▸  ");
	}
	text_add_char(out, FRAME_PIN);

	const size_t start = out->count;
	text_add_key_value(out, maker, &key_dso, &point, 0);
	text_repeat(out, ' ', MAX(2, DSO_WIDTH - (ptrdiff_t)line_width(text_string(out) + start)));
	text_add_key_value(out, maker, &key_symbol, &point, 0);
	text_end_line(out);
}

static void paint(struct view *view, struct frame *frame)
{
	const struct calls_view *calls = (struct calls_view *)view;

	text_add(&frame->title, "Callers and callees");
	text_add_zooms(&frame->title, calls->sheet, true);
	text_add(&frame->title, ": ");
	text_add_key_value(&frame->title, &calls->sheet->profile.maker, &key_symbol,
			   &(struct point){ .place = calls->function }, 0);
	text_printf(&frame->heading, "%*s%*s", SHARE_WIDTH, "Total", SHARE_WIDTH, "Self");
	scroller_for_each(at, &calls->scroller, view->browser->page)
		paint_line(calls, at.item, &frame->body);
}

static bool press(struct view *view, int key)
{
	const struct calls_view *calls = (struct calls_view *)view;
	const struct place *place = place_at(calls, calls->scroller.cursor.item);

	if (key != 'a' && key != 'b' && key != PRESS_ENTER)
		return false;
	if (key == 'a' || place == &calls->function)
		browser_open_code(view->browser, calls->sheet, place);
	else
		browser_open_calls(view->browser, calls->sheet, place);
	return true;
}

static void destroy(struct view *view)
{
	call_neighbours_deinit(&((struct calls_view *)view)->neighbours);
	free(view);
}

static const struct view_type calls_type = {
	press, paint, destroy, "? help  Enter follow  a annotate  Esc back", help,
};

static bool is_shown(const void *context, const struct point *point)
{
	const struct sheet *sheet = context;

	return point_event(sheet->profile.namer, point) ==
		       sheet->tab->grid.table->events.items[0] &&
	       zooms_admit_task(&sheet->zooms, &sheet->profile, point);
}

void browser_open_calls(struct browser *browser, const struct sheet *sheet,
			const struct place *place)
{
	if (!sheet->builder) {
		browser_say(browser, "%s", sheet_why_no_graphs(sheet));
		return;
	}

	struct calls_view *calls = xmalloc(sizeof(*calls));
	*calls = (struct calls_view){ .view = { .type = &calls_type, .scroller = &calls->scroller },
				      .sheet = sheet,
				      .function = *place };
	call_neighbours_init(&calls->neighbours, &sheet->profile, place, is_shown, sheet);
	calls->scroller.count =
		calls->neighbours.callers.count + 1 + calls->neighbours.callees.count;
	calls->scroller.top.item = calls->scroller.count; /* so that the jump centres it */
	scroller_jump(&calls->scroller, calls->neighbours.callers.count, browser->page);
	browser_open(browser, &calls->view);
}
