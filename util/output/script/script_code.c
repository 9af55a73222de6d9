#include "output/script/script_code.h"

#include "base/escape.h"

void text_add_script_address(struct text *out, u64 address)
{
	text_add_hex_right(out, address, SCRIPT_NUMBER_WIDTH);
}

void text_add_script_symbol(struct text *out, const struct namer *namer, const struct place *place,
			    u32 fields)
{
	if (!place->symbol) {
		text_add(out, "[unknown]");
		return;
	}
	text_add_escaped(out, place_function(namer, place));
	if (fields & BIT(SCRIPT_SYMOFF)) {
		text_add(out, "+0x");
		text_add_hex(out, place->address - place->symbol->start, 1);
	}
}

void text_add_script_dso(struct text *out, const struct namer *namer, const struct place *place,
			 u32 fields)
{
	const struct dso *dso = namer->scan->dsos.all.items[place->dso];

	if (!(fields & BIT(SCRIPT_DSO)))
		return;
	text_add(out, " (");
	text_add_escaped(out, dso->kind == DSO_KERNEL ? dso->name : dso->path);
	if (fields & BIT(SCRIPT_DSOFF) &&
	    (dso->kind == DSO_FILE || dso->kind == DSO_VDSO || dso->kind == DSO_MODULE)) {
		text_add(out, "+0x");
		text_add_hex(out, place->address, 1);
	}
	text_add_char(out, ')');
}

static void add_source_line(struct text *out, const struct namer *namer, const struct place *place)
{
	CLEANUP(text_deinit) struct text position = { 0 };

	if (place->dso == DSO_UNMAPPED_ID)
		return;
	if (place->source && place->source->file)
		text_add_source_position(&position, namer, place);
	else
		text_printf(&position, "%s[%" PRIx64 "]",
			    namer->scan->dsos.all.items[place->dso]->name, place->address);
	text_add(out, "\n  ");
	text_add_escaped(out, text_string(&position));
}

void text_add_script_place(struct text *out, const struct namer *namer, const struct place *place,
			   u32 fields)
{
	if (fields & BIT(SCRIPT_SYM)) {
		text_add_char(out, ' ');
		text_add_script_symbol(out, namer, place, fields);
	}
	if (!place->inlined)
		text_add_script_dso(out, namer, place, fields);
	if (fields & BIT(SCRIPT_SRCLINE))
		add_source_line(out, namer, place);
	if (place->inlined)
		text_add(out, " (inlined)");
}

static NOINLINE void make_text(struct frame_printer *printer, const struct stack_frame *frame,
			       struct frame_text *text)
{
	named_frame_vector functions = { 0 };
	struct text *out = &printer->texts;
	const size_t start = out->count;

	name_frame(printer->namer, printer->naming, frame, &functions);
	while (functions.count) {
		text_add_char(out, '\t');
		text_add_script_address(out, 0);
		text_add_script_place(out, printer->namer,
				      &functions.items[--functions.count].place, printer->fields);
		text_add_char(out, '\n');
	}
	vector_deinit(&functions);
	*text = (struct frame_text){ .start = start, .length = out->count - start, .made = true };
}

/*
 * Each process may have the frame at another address, which is patched into the text. Names are
 * escaped, so every tab is followed by an address.
 */
static NOINLINE void set_address(struct frame_printer *printer, struct frame_text *text,
				 u64 address)
{
	struct text *texts = &printer->texts;

	text_add_script_address(texts, address);
	texts->count -= SCRIPT_NUMBER_WIDTH;

	char *const end = texts->items + text->start + text->length;
	for (char *at = end - text->length; (at = memchr(at, '\t', end - at));)
		at = mempcpy(at + 1, texts->items + texts->count, SCRIPT_NUMBER_WIDTH);
	text->recorded = address;
}

void text_add_script_frames(struct text *out, struct frame_printer *printer,
			    struct sample_frames frames)
{
	while (printer->by_frame.count < frames.table->frames.count)
		vector_push(&printer->by_frame, (struct frame_text){ 0 });
	for (const struct sample_frame *frame = frames.items; frame < frames.items + frames.count;
	     frame++) {
		struct frame_text *text = &printer->by_frame.items[frame->id];

		if (unlikely(!text->made))
			make_text(printer, &frames.table->frames.items[frame->id], text);
		if (unlikely(text->recorded != frame->recorded))
			set_address(printer, text, frame->recorded);
		text_append(out, printer->texts.items + text->start, text->length);
	}
}

void frame_printer_deinit(struct frame_printer *printer)
{
	vector_deinit(&printer->by_frame);
	text_deinit(&printer->texts);
}
