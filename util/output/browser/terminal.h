/* The screen and the keyboard. ncursesw is loaded only when they are needed. */
#pragma once

#include "base/error.h"
#include "output/browser/frame.h"

#define CONTROL(letter) ((letter)&0x1f)

/* A key press is a byte, or one of these. */
enum {
	PRESS_TAB = '\t',
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 0x1b,
	PRESS_BACKSPACE = 0x7f,
	PRESS_UP = 0x100,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_NOTHING, /* the size has changed, or the key has no meaning */
	PRESS_HANG_UP, /* no more will come */
};

struct terminal;

/* Fails if there is none that will do. Changes nothing yet. Destroy the result in either case. */
MUST_CHECK struct error *terminal_create(struct terminal **terminal);
void terminal_destroy(struct terminal *terminal);

/* Between these two, a signal that ends or stops the program restores the terminal first. */
MUST_CHECK struct error *terminal_enter(struct terminal *terminal, bool colour);
void terminal_leave(struct terminal *terminal);

struct screen_size {
	u32 lines, columns;
};

struct screen_size terminal_size(const struct terminal *terminal);
void terminal_show(struct terminal *terminal, struct frame *frame);

/* Waits for a key. */
int terminal_read(struct terminal *terminal);
