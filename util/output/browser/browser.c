/* The loop, and the keys that are the same in every view. */
#include "base/escape.h"
#include "output/browser/table.h"
#include "output/inspect/header_text.h"

#define SIDEWAYS_STEP 16

static const char common_help[] =
	"\n"
	"Up Down PgUp PgDn Space Home End   move\n"
	"Left Right < >   scroll sideways; at the left edge, Left is Esc\n"
	"w                notes about the recording, and its damage\n"
	"i                the recording's header\n"
	"? h F1           this help\n"
	"q                close this view; from the table, quit\n"
	"Q Ctrl-C         quit\n";

struct key_needs browser_needs(bool by_thread)
{
	struct key_needs needs = key_symbol.needs;

	key_needs_add(&needs, &key_comm.needs);
	if (by_thread) {
		key_needs_add(&needs, &key_pid.needs);
		key_needs_add(&needs, &key_tgid.needs);
	}
	return needs;
}

void browser_open(struct browser *browser, struct view *view)
{
	view->browser = browser;
	vector_push(&browser->views, view);
}

void browser_close(struct browser *browser)
{
	struct view *view = browser->views.items[--browser->views.count];

	view->type->destroy(view);
}

void browser_say(struct browser *browser, const char *format, ...)
{
	va_list arguments;

	browser->message.count = 0;
	va_start(arguments, format);
	text_vprintf(&browser->message, format, arguments);
	va_end(arguments);
}

bool browser_failed(struct browser *browser, struct error *error)
{
	if (!error)
		return false;
	browser_say(browser, "%s", error->message);
	error_destroy(error);
	return true;
}

void browser_say_busy(struct browser *browser, const char *what)
{
	browser->frame.status.count = 0;
	browser->frame.asks = false;
	text_add(&browser->frame.status, what);
	terminal_show(browser->terminal, &browser->frame);
}

void browser_ask(struct browser *browser, const char *question, answer_taker *take)
{
	browser_say(browser, "%s", question);
	browser->answer.count = 0;
	browser->take_answer = take;
}

static void press_in_answer(struct browser *browser, int key)
{
	struct text *answer = &browser->answer;
	answer_taker *take = browser->take_answer;

	if (key == PRESS_ENTER || key == PRESS_ESCAPE) {
		browser->take_answer = NULL;
		browser->message.count = 0;
		if (key == PRESS_ENTER)
			take(vector_last(&browser->views), text_string(answer));
	} else if (key == PRESS_BACKSPACE) {
		while (answer->count && (answer->items[--answer->count] & 0xc0) == 0x80)
			;
	} else if (key == CONTROL('U')) {
		answer->count = 0;
	} else if (key >= ' ' && key <= UINT8_MAX) {
		text_add_char(answer, (char)key);
	}
}

static void open_help(struct browser *browser, const char *help)
{
	struct text lines = { 0 };

	text_printf(&lines, "%s%s", help, common_help);
	browser_open_text(browser, "Keys", &lines);
}

/* Breaks lines between words. */
static void add_paragraphs(struct text *out, const struct pool *paragraphs, size_t width)
{
	vector_for_each(paragraph, &paragraphs->entries) {
		size_t line = out->count, blank = 0;

		text_add_escaped(out, paragraph->bytes);
		for (size_t at = line; at < out->count; at++) {
			blank = out->items[at] == ' ' ? at : blank;
			if (at - line + 1 < width || blank <= line)
				continue;
			out->items[blank] = '\n';
			line = blank + 1;
		}
		text_add(out, "\n\n");
	}
}

static void open_notes(struct browser *browser)
{
	const size_t width = terminal_size(browser->terminal).columns;
	struct text lines = { 0 };

	add_paragraphs(&lines, browser->options->damage, width);
	add_paragraphs(&lines, browser->options->notes, width);
	if (lines.count)
		browser_open_text(browser, "Notes", &lines);
	else
		browser_say(browser, "there are no notes");
}

static void open_header(struct browser *browser)
{
	struct text lines = { 0 };

	vector_for_each(recording, &browser->options->profile->namer->scan->recordings)
		text_add_header(&lines, &(*recording)->input, true);
	browser_open_text(browser, "Header", &lines);
}

static void scroll_right(struct browser *browser, struct view *view)
{
	if (view->shift + terminal_size(browser->terminal).columns < frame_width(&browser->frame))
		view->shift += SIDEWAYS_STEP;
}

static void press_common(struct browser *browser, const struct view *view, int key)
{
	if (key == 'q' || key == PRESS_ESCAPE)
		browser_close(browser);
	else if ((key == '?' || key == 'h') && view->type->help)
		open_help(browser, view->type->help);
	else if (key == 'w' && view->type->help)
		open_notes(browser);
	else if (key == 'i' && view->type->help)
		open_header(browser);
	else if (key > ' ' && key < PRESS_BACKSPACE && view->type->help)
		browser_say(browser, "'%c' does nothing here; ? lists the keys", key);
}

void browser_press(struct browser *browser, int key)
{
	struct view *view = vector_last(&browser->views);

	browser->message.count = 0;
	if (key == PRESS_LEFT && !view->shift)
		key = PRESS_ESCAPE;
	if (key == PRESS_LEFT || key == '<')
		view->shift -= MIN(view->shift, SIDEWAYS_STEP);
	else if (key == PRESS_RIGHT || key == '>')
		scroll_right(browser, view);
	else if (!scroller_press(view->scroller, key, browser->page) &&
		 !view->type->press(view, key))
		press_common(browser, view, key);
}

static void paint_status(struct browser *browser, const struct view *view, struct text *out)
{
	const size_t notes = browser->options->notes->entries.count;

	if (browser->message.count) {
		text_add_char(out, FRAME_PIN);
		text_add_escaped(out, text_string(&browser->message));
		if (browser->take_answer)
			text_add_escaped(out, text_string(&browser->answer));
		return;
	}
	if (browser->options->damage->entries.count)
		text_add(out, "[DAMAGED recording: w]  ");
	else if (notes)
		text_printf(out, "[%zu note%s: w]  ", notes, notes > 1 ? "s" : "");
	text_add(out, view->type->hint);
}

static void show(struct browser *browser)
{
	struct view *view = vector_last(&browser->views);
	struct frame *frame = &browser->frame;

	browser->page = MAX(terminal_size(browser->terminal).lines, FRAME_MARGIN_LINES + 1) -
			FRAME_MARGIN_LINES;
	frame_clear(frame);
	frame->selected = scroller_settle(view->scroller, browser->page);
	frame->shift = view->shift;
	frame->asks = browser->take_answer;
	view->type->paint(view, frame);
	paint_status(browser, view, &frame->status);
	terminal_show(browser->terminal, frame);
}

static void serve(struct browser *browser)
{
	while (browser->views.count) {
		show(browser);

		const int key = terminal_read(browser->terminal);
		if (key == PRESS_HANG_UP || (key == 'Q' && !browser->take_answer))
			break;
		if (browser->take_answer)
			press_in_answer(browser, key);
		else if (key != PRESS_NOTHING)
			browser_press(browser, key);
	}
}

struct error *browser_run(struct terminal *terminal, const struct browser_options *options)
{
	struct browser browser = { .options = options, .terminal = terminal };

	if (!options->profile->tables.count)
		return error_new("no event has samples left to browse");
	TRY(terminal_enter(terminal, options->table.grid.colour));
	browser_open_table(&browser);
	serve(&browser);
	terminal_leave(terminal);

	while (browser.views.count)
		browser_close(&browser);
	vector_deinit(&browser.views);
	frame_deinit(&browser.frame);
	text_deinit(&browser.message);
	text_deinit(&browser.answer);
	return NULL;
}
