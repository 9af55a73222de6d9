/* The keys of the table. */
#include "output/browser/table.h"

static const char help[] = "Enter m          the menu\n"
			   "a                annotate the function\n"
			   "d                zoom into the row's DSO, or out again\n"
			   "t                zoom into its thread or command, or out again\n"
			   "/                show only the symbols that contain a text\n"
			   "Esc              undo the last zoom or filter\n"
			   "Tab Shift-Tab    the next or previous event\n"
			   "+                open or close one level of the call graph\n"
			   "e                open or close all levels below the cursor\n"
			   "c                close the row's graph\n"
			   "E C              open or close all graphs\n"
			   "r                reverse the graphs: callers or callees first\n"
			   "b                both callers and callees of the function\n"
			   "s                sort by other keys\n"
			   "S                with or without the Children column\n"
			   "F                shares of all samples, or of those zoomed into\n"
			   "L                hide rows and branches below a share\n";

struct table_view {
	struct view view;
	struct sheet sheet;
};

static struct sheet *sheet_of(struct view *view)
{
	return &((struct table_view *)view)->sheet;
}

static void turn_tab(struct view *view, bool forwards)
{
	struct sheet *sheet = sheet_of(view);
	const size_t count = sheet->tabs.count, current = sheet->tab - sheet->tabs.items;

	if (count == 1)
		browser_say(view->browser, "there is no other event");
	sheet->tab = &sheet->tabs.items[(current + (forwards ? 1 : count - 1)) % count];
	view->scroller = &sheet->tab->scroller;
	sheet_refresh(sheet);
}

/* `needed` is a key that would do, for when there is none. */
static void toggle_zoom(struct view *view, const struct key *key, const char *needed)
{
	struct sheet *sheet = sheet_of(view);

	if (!key) {
		browser_say(view->browser, "rows have no %s to zoom into; s adds it with +%s",
			    needed, needed);
		return;
	}
	if (zooms_find(&sheet->zooms, key))
		zooms_remove(&sheet->zooms, zooms_find(&sheet->zooms, key));
	else if (sheet_row(sheet))
		zooms_add_value(&sheet->zooms, &sheet->profile, key, sheet_row(sheet));
	sheet_refresh(sheet);
}

static void zoom_out(struct view *view)
{
	struct sheet *sheet = sheet_of(view);

	if (!sheet->zooms.count) {
		browser_say(view->browser, "there is no zoom to leave; q quits");
		return;
	}
	zooms_remove(&sheet->zooms, &vector_last(&sheet->zooms));
	sheet_refresh(sheet);
}

static void take_filter(struct view *view, const char *text)
{
	struct sheet *sheet = sheet_of(view);

	if (zooms_find(&sheet->zooms, NULL))
		zooms_remove(&sheet->zooms, zooms_find(&sheet->zooms, NULL));
	if (*text)
		zooms_add_search(&sheet->zooms, text);
	sheet_refresh(sheet);
}

static void take_limit(struct view *view, const char *text)
{
	struct sheet *sheet = sheet_of(view);
	double limit = 0;

	if (*text && (!string_to_percent(text, &limit) || limit > 100)) {
		browser_say(view->browser, "'%s' is not a percentage", text);
		return;
	}
	sheet->style.percent_limit = sheet->style.graph.threshold = limit;
	sheet_refresh(sheet);
}

static void sort(struct view *view, const char *keys, bool children)
{
	struct sheet *sheet = sheet_of(view);

	browser_say_busy(view->browser, "Sorting...");
	if (browser_failed(view->browser, sheet_sort(sheet, keys, children)))
		return;
	view->scroller = &sheet->tab->scroller;
	view->shift = 0;
}

static void take_keys(struct view *view, const char *keys)
{
	if (*keys)
		sort(view, keys, sheet_of(view)->profile.options.columns->children);
}

static void toggle_children(struct view *view)
{
	const struct profile_options *options = &sheet_of(view)->profile.options;

	if (!options->has_stacks || options->columns->unit != UNIT_SAMPLE) {
		browser_say(view->browser, "these rows have no call stacks; record with -g");
		return;
	}
	/* Graphs turn round too, as they do with --no-children. */
	sheet_of(view)->callers_first = !options->columns->children;
	sort(view, "+", !options->columns->children);
}

static enum opening opening_for(int key, bool is_open)
{
	return is_open || key == 'c' ? FOLD_CLOSED : key == 'e' ? FOLD_OPEN_DEEP : FOLD_OPEN;
}

static void fold_at_cursor(struct view *view, int key)
{
	struct tab *tab = sheet_of(view)->tab;
	struct position *cursor = &tab->scroller.cursor;
	const u32 line = tab->lines.items[cursor->item];
	struct fold *fold = folds_at(&tab->folds, line);

	if (cursor->line && key != 'c') {
		const u32 node = fold->lines.items[cursor->line - 1].node;

		cursor->line = 1 + fold_set_node(&tab->folds, fold, node,
						 opening_for(key, fold->open_nodes[node]));
		return;
	}
	cursor->line = 0;
	folds_set(&tab->folds, line, opening_for(key, fold && fold->lines.count));
	fold = folds_at(&tab->folds, line);
	if (fold && !fold->lines.count)
		browser_say(view->browser, "no branch reaches %g%%; L lowers the limit",
			    sheet_of(view)->style.graph.threshold);
}

static void press_for_graphs(struct view *view, int key)
{
	struct sheet *sheet = sheet_of(view);

	if (!sheet->builder) {
		browser_say(view->browser, "%s", sheet_why_no_graphs(sheet));
	} else if (key == 'r') {
		sheet->callers_first = !sheet->callers_first;
		view->scroller->cursor.line = 0;
		sheet_refresh(sheet);
	} else if (key == 'E' || key == 'C') {
		folds_reset(&sheet->tab->folds, key == 'E' ? FOLD_OPEN_DEEP : FOLD_CLOSED);
		view->scroller->cursor.line = 0;
	} else if (sheet_row(sheet)) {
		fold_at_cursor(view, key);
	}
}

static void open_function(struct view *view, int key)
{
	const struct sheet *sheet = sheet_of(view);
	const struct place *place = sheet_place(sheet);

	if (sheet->profile.options.columns->unit == UNIT_BRANCH)
		browser_say(view->browser,
			    "these rows count branches; start with --no-branch-stack");
	else if (place)
		(key == 'a' ? browser_open_code : browser_open_calls)(view->browser, sheet, place);
	else if (sheet_row(sheet))
		browser_say(view->browser, "rows are not functions; s adds them with +symbol");
}

static void offer_zoom(struct menu *menu, const struct sheet *sheet, int press,
		       const struct key *key)
{
	const struct zoom *zoom = key ? zooms_find(&sheet->zooms, key) : NULL;
	CLEANUP(text_deinit) struct text value = { 0 };

	if (zoom) {
		menu_add(menu, press, "Zoom out of %s %s", key->name, zoom->text);
	} else if (key && sheet_row(sheet)) {
		text_add_key_value(&value, &sheet->profile.maker, key, &sheet_row(sheet)->point, 0);
		menu_add(menu, press, "Zoom into %s %s", key->name, text_string(&value));
	}
}

static void open_menu(struct view *view)
{
	const struct sheet *sheet = sheet_of(view);
	const struct place *place = sheet_place(sheet);
	const char *function = place ? place_function(sheet->profile.namer, place) : NULL;
	struct menu menu = { 0 };

	if (function)
		menu_add(&menu, 'a', "Annotate %s", function);
	offer_zoom(&menu, sheet, 't', task_zoom_key(&sheet->profile));
	offer_zoom(&menu, sheet, 'd', dso_zoom_key(&sheet->profile));
	if (sheet->builder) {
		if (function)
			menu_add(&menu, 'b', "Callers and callees of %s", function);
		menu_add(&menu, '+', "Open or close one level of the graph");
		menu_add(&menu, 'e', "Open or close all its levels");
		menu_add(&menu, 'r', "Put %s first", sheet->callers_first ? "callees" : "callers");
	}
	menu_add(&menu, 's', "Sort by other keys");
	menu_add(&menu, '/', "Filter symbols");
	menu_add(&menu, 'q', "Quit");
	browser_open_menu(view->browser, &menu);
}

static bool press(struct view *view, int key)
{
	struct sheet *sheet = sheet_of(view);

	switch (key) {
	case PRESS_ENTER:
	case 'm':
		open_menu(view);
		break;
	case PRESS_TAB:
	case PRESS_BACK_TAB:
		turn_tab(view, key == PRESS_TAB);
		break;
	case PRESS_ESCAPE:
		zoom_out(view);
		break;
	case 'a':
	case 'b':
		open_function(view, key);
		break;
	case 'd':
		toggle_zoom(view, dso_zoom_key(&sheet->profile), key_dso.name);
		break;
	case 't':
		toggle_zoom(view, task_zoom_key(&sheet->profile), key_pid.name);
		break;
	case '/':
		browser_ask(view->browser, "Filter: ", take_filter);
		break;
	case 'L':
		browser_ask(view->browser, "Percent limit: ", take_limit);
		break;
	case 's':
		browser_ask(view->browser,
			    "Sort by (comm,pid,dso,sym,srcline... or +KEY): ", take_keys);
		break;
	case 'S':
		toggle_children(view);
		break;
	case 'F':
		sheet->relative = !sheet->relative;
		sheet_refresh(sheet);
		break;
	case '+':
	case 'e':
	case 'c':
	case 'E':
	case 'C':
	case 'r':
		press_for_graphs(view, key);
		break;
	default:
		return false;
	}
	return true;
}

static void paint(struct view *view, struct frame *frame)
{
	paint_sheet(sheet_of(view), view->browser->page, frame);
}

static void destroy(struct view *view)
{
	sheet_deinit(sheet_of(view));
	free(view);
}

static const struct view_type table_type = {
	press, paint, destroy, "? help  Enter menu  a annotate  / filter  s sort  q quit", help,
};

void browser_open_table(struct browser *browser)
{
	struct table_view *table = xmalloc(sizeof(*table));

	sheet_init(&table->sheet, browser->options);
	table->view = (struct view){ .type = &table_type, .scroller = &table->sheet.tab->scroller };
	browser_open(browser, &table->view);
}
