/* The keys of the annotation view. */
#include "output/browser/code.h"

#include "output/browser/table.h"

static const char help[] = "Enter            follow the jump or call; on a return, go back\n"
			   "Backspace        back to where the last jump was followed from\n"
			   "Esc              back to the view before\n"
			   "Tab Shift-Tab    the next colder or hotter instruction\n"
			   "H                the hottest instruction\n"
			   "s                with or without source\n"
			   "S                the costs by source line\n"
			   "o                raw or simplified disassembly\n"
			   "f                offsets or full addresses\n"
			   "j                with or without the arrow of the selected jump\n"
			   "t                percentages, samples or periods\n"
			   "p                shares of the function, or of the profile\n"
			   "b                shares of the period, or of the samples\n"
			   "/                search\n"
			   "n N              the next or previous match\n";

struct code_view {
	struct view view;
	struct code_listing listing;
	u32_vector trail; /* the jumps that were followed */
	char *sought;
};

static void go_to(struct code_view *code, u32 instruction)
{
	scroller_jump(&code->listing.scroller, code->listing.line_of[instruction],
		      code->view.browser->page);
}

/* From an instruction without samples, either way leads to the hottest. */
static void go_to_hot(struct code_view *code, int key)
{
	const struct code_listing *listing = &code->listing;
	const u32 current = listing->lines.items[listing->scroller.cursor.item].instruction;
	const size_t count = listing->hot.count;
	size_t rank = 0;

	if (!count) {
		browser_say(code->view.browser, "the function itself has no samples");
		return;
	}
	for (size_t i = 0; key != 'H' && i < count; i++)
		if (listing->hot.items[i] == current)
			rank = (i + (key == PRESS_TAB ? 1 : count - 1)) % count;
	go_to(code, listing->hot.items[rank]);
}

/* The row of an inlined function stands for only some of the instructions around it. */
static void go_to_inlined(struct code_view *code, const char *function)
{
	vector_for_each(index, &code->listing.hot) {
		const struct source_chain chain =
			code->listing.annotation.instructions.items[*index].source;

		for (u32 i = 0; i + 1 < chain.count; i++) {
			if (string_equal(chain.frames[i].function ?: "", function)) {
				go_to(code, *index);
				return;
			}
		}
	}
}

static void follow(struct code_view *code)
{
	const struct code_listing *listing = &code->listing;
	struct browser *browser = code->view.browser;
	const u32 index = listing->lines.items[listing->scroller.cursor.item].instruction;
	const struct annotated_instruction *instruction =
		index == NO_ID ? NULL : &listing->annotation.instructions.items[index];

	if (!instruction || instruction->code.flow == FLOW_NEXT) {
		browser_say(browser, "this is no jump, call or return");
	} else if (instruction->target_index != NO_ID) {
		vector_push(&code->trail, index);
		go_to(code, instruction->target_index);
	} else if (instruction->callee) {
		browser_open_code(browser, listing->sheet,
				  &(struct place){ .dso = listing->annotation.dso->id,
						   .symbol = instruction->callee });
	} else if (instruction->code.flow == FLOW_RETURN) {
		browser_close(browser);
	} else {
		browser_say(browser, "the code does not tell where this leads");
	}
}

static void toggle_source(struct code_view *code)
{
	struct code_listing *listing = &code->listing;
	struct scroller *scroller = &listing->scroller;
	const u32 current = code_listing_current(listing);
	const size_t below_top = scroller->cursor.item - scroller->top.item;

	if (!listing->annotation.files.count)
		browser_say(code->view.browser, "there is no line information");
	listing->shows_source = !listing->shows_source;
	code_listing_lay_out(listing);
	scroller->cursor.item = listing->line_of[current];
	scroller->top.item = scroller->cursor.item - MIN(scroller->cursor.item, below_top);
}

static void open_source_lines(const struct code_view *code)
{
	struct annotation_style style = code->listing.style;
	struct text lines = { 0 };

	style.source_only = style.quiet = true;
	annotation_add_text(&lines, &code->listing.annotation, &style);
	browser_open_text(code->view.browser, "Costs by source line", &lines);
}

static void search(struct code_view *code, bool forwards)
{
	struct scroller *scroller = &code->listing.scroller;
	CLEANUP(text_deinit) struct text text = { 0 };
	size_t line = scroller->cursor.item;

	if (!code->sought) {
		browser_say(code->view.browser, "/ starts a search");
		return;
	}
	for (size_t left = scroller->count; left; left--) {
		line = (line + (forwards ? 1 : scroller->count - 1)) % scroller->count;
		text.count = 0;
		text_add_code_line(&text, &code->listing, line);
		if (strstr(text_string(&text), code->sought)) {
			scroller_jump(scroller, line, code->view.browser->page);
			return;
		}
	}
	browser_say(code->view.browser, "no line has '%s'", code->sought);
}

static void take_sought(struct view *view, const char *text)
{
	struct code_view *code = (struct code_view *)view;

	if (*text) {
		free(code->sought);
		code->sought = xstrdup(text);
	}
	search(code, true);
}

/* NULL if the key is no such switch. */
static bool *switch_for(struct code_listing *listing, int key)
{
	switch (key) {
	case 'o':
		return &listing->raw;
	case 'f':
		return &listing->full_addresses;
	case 'j':
		return &listing->draws_jumps;
	case 'p':
		return &listing->style.percent_of_profile;
	case 'b':
		return &listing->style.percent_of_samples;
	default:
		return NULL;
	}
}

static bool press(struct view *view, int key)
{
	struct code_view *code = (struct code_view *)view;
	enum cost_format *format = &code->listing.style.format;
	bool *setting = switch_for(&code->listing, key);

	if (setting)
		*setting = !*setting;
	else if (key == PRESS_TAB || key == PRESS_BACK_TAB || key == 'H')
		go_to_hot(code, key);
	else if (key == PRESS_ENTER)
		follow(code);
	else if (key == PRESS_BACKSPACE && code->trail.count)
		go_to(code, code->trail.items[--code->trail.count]);
	else if (key == 's')
		toggle_source(code);
	else if (key == 'S')
		open_source_lines(code);
	else if (key == 't')
		*format = *format == COST_PERIOD ? COST_PERCENT : *format + 1;
	else if (key == '/')
		browser_ask(view->browser, "Search: ", take_sought);
	else if (key == 'n' || key == 'N')
		search(code, key == 'n');
	else
		return false;
	return true;
}

static void paint(struct view *view, struct frame *frame)
{
	paint_code(&((struct code_view *)view)->listing, view->browser->page, frame);
}

static void destroy(struct view *view)
{
	struct code_view *code = (struct code_view *)view;

	code_listing_deinit(&code->listing);
	vector_deinit(&code->trail);
	free(code->sought);
	free(code);
}

static const struct view_type code_type = {
	press, paint, destroy, "? help  Tab next hot  Enter follow  s source  Esc back", help,
};

void browser_open_code(struct browser *browser, const struct sheet *sheet,
		       const struct place *place)
{
	if (!place->symbol) {
		browser_say(browser, "cannot annotate: the address is in no known function");
		return;
	}
	browser_say_busy(browser, "Annotating...");

	struct code_view *code = xcalloc(1, sizeof(*code));
	if (browser_failed(browser, code_listing_init(&code->listing, sheet, place))) {
		destroy(&code->view);
		return;
	}
	code->view = (struct view){ .type = &code_type, .scroller = &code->listing.scroller };
	browser_open(browser, &code->view);
	go_to_hot(code, 'H');
	if (place->inlined)
		go_to_inlined(code, place->source->function);
	/* Such as that the source has changed, which must not go unseen above the window. */
	if (code->listing.remark_count && code->listing.scroller.top.item)
		browser_say(browser, "%s", code->listing.texts.items);
}
