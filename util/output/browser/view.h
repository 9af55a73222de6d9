/* The browser is a stack of views. The top one gets the keys, and paints the frame. */
#pragma once

#include "output/browser/browser.h"
#include "output/browser/scroller.h"

struct view;

struct view_type {
	/* Gets the keys that do not scroll. False if it has no use for this one. */
	bool (*press)(struct view *view, int key);
	/* Adds the title, the heading, and the lines in the scroller's window. */
	void (*paint)(struct view *view, struct frame *frame);
	void (*destroy)(struct view *view);
	const char *hint; /* for the status line */
	const char *help; /* on its keys, or NULL */
};

/* The first member of each kind of view. */
struct view {
	const struct view_type *type;
	struct browser *browser;
	struct scroller *scroller;
	size_t shift; /* as the frame's */
};

typedef void answer_taker(struct view *view, const char *answer);

struct browser {
	const struct browser_options *options;
	struct terminal *terminal;
	VECTOR(struct view *) views;
	u32 page; /* the lines that a view has; at least 1 */
	struct frame frame;

	struct text message; /* until the next key; or a question */
	struct text answer;
	answer_taker *take_answer; /* NULL unless there is a question */
};

/* Takes the view over. */
void browser_open(struct browser *browser, struct view *view);

/* Destroys the top view. */
void browser_close(struct browser *browser);

/* As if the user had pressed it. */
void browser_press(struct browser *browser, int key);

void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says it and destroys it. NULL is fine, and gives false. */
bool browser_failed(struct browser *browser, struct error *error);

/* Shows at once, for work that may take a while. */
void browser_say_busy(struct browser *browser, const char *what);

/* Has the user type a line. Unless they cancel, `take` gets it, with the top view. */
void browser_ask(struct browser *browser, const char *question, answer_taker *take);

/* Views of plain lines, which must be escaped already. Each takes over its text. */
void browser_open_text(struct browser *browser, const char *title, struct text *lines);

struct menu {
	struct text lines;
	u32_vector keys; /* what each line presses in the view below */
};

void menu_add(struct menu *menu, int key, const char *format, ...) PRINTF_LIKE(3, 4);
void browser_open_menu(struct browser *browser, struct menu *menu);
