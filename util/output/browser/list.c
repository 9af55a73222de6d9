/* Views of ready-made lines: menus, and pages of text. */
#include "base/escape.h"
#include "output/browser/view.h"

struct list_view {
	struct view view;
	struct scroller scroller;
	const char *title;
	struct menu content; /* without keys, it is only text */
	VECTOR(size_t) starts;
};

static void paint_list(struct view *view, struct frame *frame)
{
	const struct list_view *list = (struct list_view *)view;

	text_add(&frame->title, list->title);
	scroller_for_each(at, &list->scroller, view->browser->page) {
		const char *line = list->content.lines.items + list->starts.items[at.item];

		text_printf(&frame->body, " %c%.*s\n", FRAME_PIN, (int)strcspn(line, "\n"), line);
	}
}

static void destroy_list(struct view *view)
{
	struct list_view *list = (struct list_view *)view;

	text_deinit(&list->content.lines);
	vector_deinit(&list->content.keys);
	vector_deinit(&list->starts);
	free(list);
}

static bool press_in_text(struct view *view, int key)
{
	if (key == PRESS_ENTER)
		browser_close(view->browser);
	return key == PRESS_ENTER;
}

static bool press_in_menu(struct view *view, int key)
{
	const struct list_view *list = (struct list_view *)view;
	struct browser *browser = view->browser;

	if (key == PRESS_ENTER)
		key = (int)list->content.keys.items[list->scroller.cursor.item];
	else if (key == 'q')
		return false;
	vector_for_each(offered, &list->content.keys) {
		if ((int)*offered != key)
			continue;
		browser_close(browser);
		browser_press(browser, key);
		return true;
	}
	return false;
}

static const struct view_type text_type = { press_in_text, paint_list, destroy_list, "Esc back",
					    NULL };
static const struct view_type menu_type = { press_in_menu, paint_list, destroy_list,
					    "Enter choose  Esc back", NULL };

static void open_list(struct browser *browser, const struct view_type *type, const char *title,
		      struct menu content)
{
	struct list_view *list = xmalloc(sizeof(*list));

	*list = (struct list_view){ .view = { .type = type, .scroller = &list->scroller },
				    .title = title,
				    .content = content };

	const char *lines = text_string(&list->content.lines);
	for (const char *at = lines; *at; at += *at == '\n') {
		vector_push(&list->starts, at - lines);
		at = strchrnul(at, '\n');
	}
	list->scroller.count = list->starts.count;
	browser_open(browser, &list->view);
}

void browser_open_text(struct browser *browser, const char *title, struct text *lines)
{
	open_list(browser, &text_type, title, (struct menu){ .lines = *lines });
}

void menu_add(struct menu *menu, int key, const char *format, ...)
{
	CLEANUP(text_deinit) struct text label = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&label, format, arguments);
	va_end(arguments);
	text_printf(&menu->lines, "%c  ", key);
	text_add_escaped(&menu->lines, text_string(&label));
	text_end_line(&menu->lines);
	vector_push(&menu->keys, key);
}

void browser_open_menu(struct browser *browser, struct menu *menu)
{
	open_list(browser, &menu_type, "Menu", *menu);
}
