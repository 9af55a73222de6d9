#include "output/browser/terminal.h"

#include "output/browser/rescue.h"

#define NCURSES_NOMACROS 1
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

/* From term.h, which would also make macros of `lines`, `columns` and hundreds more. */
int setupterm(const char *name, int fd, int *failure);
struct term *set_curterm(struct term *description);
int del_curterm(struct term *description);

#define QUOTE(number) #number
#define LIBRARY_NAME(major) "libncursesw.so." QUOTE(major)

/* How long a lone escape byte waits for the rest of a key's sequence. */
#define ESCAPE_MILLISECONDS 25
#define FIRST_COLOUR_CODE 30
#define BODY_TOP 2

/* clang-format off */
#define CURSES_FUNCTIONS(X) \
	X(cbreak) X(clearok) X(curs_set) X(endwin) X(getmaxx) X(getmaxy) X(init_pair) X(keypad) \
	X(newterm) X(newwin) X(noecho) X(set_escdelay) X(setupterm) X(start_color) X(tigetstr) \
	X(typeahead) X(use_default_colors) X(waddnwstr) X(wattr_set) X(werase) X(wgetch) X(wmove) \
	X(wrefresh) X(del_curterm) X(set_curterm)
/* clang-format on */

struct curses {
#define DECLARE(name) typeof(name) *(name);
	CURSES_FUNCTIONS(DECLARE)
};

struct terminal {
	struct curses curses;
	FILE *keyboard;
	WINDOW *window;
	bool colour;
	struct text farewell; /* what undoes the browser's changes to the screen */
};

/* It stays loaded, since it keeps memory and signal handlers to the end. */
static struct error *load_curses(struct curses *curses)
{
	void *library = dlopen(LIBRARY_NAME(NCURSES_VERSION_MAJOR), RTLD_LAZY | RTLD_LOCAL);

#define FIND(name) &&(curses->name = dlsym(library, #name))
	if (library CURSES_FUNCTIONS(FIND))
		return NULL;
	return error_new("cannot load ncursesw: %s", dlerror());
}

static struct error *look_up_type(struct terminal *terminal, const char *type)
{
	static const char *const undoing[] = { "sgr0", "cnorm", "rmkx", "rmcup" };
	const struct curses *curses = &terminal->curses;
	int failure;

	if (curses->setupterm(type, STDOUT_FILENO, &failure) == ERR)
		return error_new("the terminal type '%s' in TERM is unknown", type);
	for (size_t i = 0; i < ARRAY_SIZE(undoing); i++) {
		const char *string = curses->tigetstr(undoing[i]) ?: "";

		/* A delay, written as $<N>, is not for the terminal to see. */
		text_append(&terminal->farewell, string, strcspn(string, "$"));
	}

	const bool moves = curses->tigetstr("cup");
	curses->del_curterm(curses->set_curterm(NULL));
	return moves ? NULL : error_new("a terminal of type '%s' cannot move its cursor", type);
}

struct error *terminal_create(struct terminal **result)
{
	struct terminal *terminal = *result = xcalloc(1, sizeof(*terminal));

	if (!isatty(STDOUT_FILENO))
		return error_new("standard output is not a terminal");
	/* Standard input may be the recording. */
	terminal->keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!terminal->keyboard)
		return error_from_errno("cannot read keys from /dev/tty");
	TRY(load_curses(&terminal->curses));
	return look_up_type(terminal, getenv("TERM") ?: "");
}

void terminal_destroy(struct terminal *terminal)
{
	if (terminal->keyboard && terminal->keyboard != stdin)
		fclose(terminal->keyboard);
	text_deinit(&terminal->farewell);
	free(terminal);
}

/* After a suspension, only a new call of wgetch() turns the special keys on again. */
static void end_read_on_resume(void)
{
	struct sigaction action;

	sigaction(SIGTSTP, NULL, &action);
	action.sa_flags &= ~SA_RESTART;
	sigaction(SIGTSTP, &action, NULL);
}

/* Suspending and resizing are left to the handlers of ncurses. */
struct error *terminal_enter(struct terminal *terminal, bool colour)
{
	const struct curses *curses = &terminal->curses;

	setlocale(LC_CTYPE, "");
	rescue_arm(text_string(&terminal->farewell));
	if (!curses->newterm(NULL, stdout, terminal->keyboard)) {
		rescue_disarm();
		return error_new("cannot set up the terminal");
	}
	terminal->window = curses->newwin(0, 0, 0, 0);
	if (!terminal->window)
		out_of_memory();
	end_read_on_resume();
	curses->cbreak();
	curses->noecho();
	curses->typeahead(-1);
	curses->keypad(terminal->window, true);
	if (!getenv("ESCDELAY"))
		curses->set_escdelay(ESCAPE_MILLISECONDS);
	terminal->colour =
		colour && curses->start_color() == OK && curses->use_default_colors() == OK;
	for (short shade = COLOR_RED; terminal->colour && shade <= COLOR_WHITE; shade++)
		curses->init_pair(shade, shade, -1);
	return NULL;
}

void terminal_leave(struct terminal *terminal)
{
	terminal->curses.endwin();
	rescue_disarm();
}

struct screen_size terminal_size(const struct terminal *terminal)
{
	return (struct screen_size){ terminal->curses.getmaxy(terminal->window),
				     terminal->curses.getmaxx(terminal->window) };
}

struct pen {
	const struct terminal *terminal;
	attr_t look;
	size_t skip; /* columns that are still to be left out */
	u32 room;
};

static void put(struct pen *pen, wchar_t character, u32 width)
{
	pen->terminal->curses.waddnwstr(pen->terminal->window, &character, 1);
	pen->room -= width;
}

static void put_blanks(struct pen *pen, u32 count)
{
	while (count-- && pen->room)
		put(pen, ' ', 1);
}

/* What shows of a wide character at either edge is a blank. */
static void put_glyph(struct pen *pen, struct glyph glyph)
{
	if (pen->skip) {
		const u32 hidden = MIN(pen->skip, glyph.width);

		pen->skip -= hidden;
		put_blanks(pen, glyph.width - hidden);
	} else if (glyph.width > pen->room) {
		put_blanks(pen, pen->room);
	} else if (pen->room) {
		put(pen, (wchar_t)glyph.code, glyph.width);
	}
}

static void set_colour(const struct pen *pen, u32 code)
{
	const bool shows = code && pen->terminal->colour && !(pen->look & A_REVERSE);

	pen->terminal->curses.wattr_set(pen->terminal->window, pen->look,
					(short)(shows ? code - FIRST_COLOUR_CODE : 0), NULL);
}

/* Returns the next line. */
static const char *show_line(const struct terminal *terminal, u32 y, const char *line, attr_t look,
			     size_t shift)
{
	struct pen pen = { terminal, look, 0, terminal_size(terminal).columns };

	if (terminal->curses.wmove(terminal->window, (int)y, 0) == ERR)
		pen.room = 0;
	set_colour(&pen, 0);
	for (struct glyph glyph; (glyph = glyph_next(&line)).kind != GLYPH_END;) {
		if (glyph.kind == GLYPH_PIN)
			pen.skip = shift;
		else if (glyph.kind == GLYPH_COLOUR)
			set_colour(&pen, glyph.code);
		else
			put_glyph(&pen, glyph);
	}
	if (look & A_REVERSE)
		put_blanks(&pen, pen.room);
	return line;
}

/* A message, which starts with FRAME_PIN, takes as many lines as it needs. */
static void show_status(const struct terminal *terminal, const char *status)
{
	const struct screen_size size = terminal_size(terminal);
	const size_t wanted = *status == FRAME_PIN ? line_width(status) / size.columns + 1 : 1;
	const u32 count = MIN(wanted, size.lines);

	for (u32 i = 0; i < count; i++)
		show_line(terminal, size.lines - count + i, status, A_REVERSE,
			  (size_t)i * size.columns);
}

/* Even a hidden cursor tells a screen reader where the user is. */
static void place_cursor(const struct terminal *terminal, struct frame *frame)
{
	const struct screen_size size = terminal_size(terminal);
	const size_t typed = line_width(text_string(&frame->status));

	terminal->curses.curs_set(frame->asks);
	if (frame->asks)
		terminal->curses.wmove(terminal->window, (int)size.lines - 1,
				       (int)(typed % size.columns));
	else
		terminal->curses.wmove(
			terminal->window,
			frame->selected == NO_ID ? 0 : BODY_TOP + (int)frame->selected, 0);
}

void terminal_show(struct terminal *terminal, struct frame *frame)
{
	const u32 last = terminal_size(terminal).lines - 1;
	const char *body = text_string(&frame->body);

	terminal->curses.werase(terminal->window);
	show_line(terminal, 0, text_string(&frame->title), A_REVERSE, 0);
	show_line(terminal, 1, text_string(&frame->heading), A_BOLD, frame->shift);
	for (u32 line = 0; *body && BODY_TOP + line < last; line++)
		body = show_line(terminal, BODY_TOP + line, body,
				 line == frame->selected ? A_REVERSE : A_NORMAL, frame->shift);
	show_status(terminal, text_string(&frame->status));
	place_cursor(terminal, frame);
	terminal->curses.wrefresh(terminal->window);
}

static int translate(int code)
{
	static const int presses[][2] = {
		{ KEY_UP, PRESS_UP },
		{ KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },
		{ KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP },
		{ KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },
		{ KEY_END, PRESS_END },
		{ KEY_BTAB, PRESS_BACK_TAB },
		{ KEY_ENTER, PRESS_ENTER },
		{ KEY_BACKSPACE, PRESS_BACKSPACE },
		{ '\b', PRESS_BACKSPACE },
		{ KEY_F(1), '?' },
	};

	for (size_t i = 0; i < ARRAY_SIZE(presses); i++)
		if (presses[i][0] == code)
			return presses[i][1];
	return code < KEY_MIN ? code : PRESS_NOTHING;
}

int terminal_read(struct terminal *terminal)
{
	errno = 0;

	const int code = terminal->curses.wgetch(terminal->window);
	/* Not by EINTR, which the signal handlers of ncurses overwrite. */
	if (code == ERR)
		return errno == EIO || !isatty(fileno(terminal->keyboard)) ? PRESS_HANG_UP
									   : PRESS_NOTHING;
	if (code == CONTROL('L'))
		terminal->curses.clearok(terminal->window, true);
	return translate(code);
}
