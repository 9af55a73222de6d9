#include "output/script_code.h"

/* Past this, a printer forgets all that it knows. */
#define KEPT_TEXT_LIMIT (8 * MiB)

void text_add_script_address(struct text *out, u64 address)
{
	const size_t start = out->count;

	text_add_hex(out, address, 1);
	text_align_right(out, start, SCRIPT_NUMBER_WIDTH);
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

static void add_frame(struct frame_printer *printer, const struct sample_frame *frame, u32 fields)
{
	named_frame_vector functions = { 0 };

	name_frame(printer->namer, &printer->naming, &frame->place, &functions);
	while (functions.count) {
		text_add_char(&printer->texts, '\t');
		text_add_script_address(&printer->texts, frame->recorded);
		text_add_script_place(&printer->texts, printer->namer,
				      &functions.items[--functions.count].place, fields);
		text_add_char(&printer->texts, '\n');
	}
	vector_deinit(&functions);
}

void frame_printer_deinit(struct frame_printer *printer)
{
	vector_deinit(&printer->known);
	hash_index_deinit(&printer->index);
	text_deinit(&printer->texts);
}

static NOINLINE u32 learn(struct frame_printer *printer, const struct sample_frame *frame,
			  u32 fields, u64 hash)
{
	if (printer->texts.count + printer->known.count * sizeof(struct frame_text) >
	    KEPT_TEXT_LIMIT)
		frame_printer_deinit(printer);

	const u32 id = printer->known.count, start = printer->texts.count;
	add_frame(printer, frame, fields);
	vector_push(&printer->known,
		    (struct frame_text){ frame->recorded, frame->place.address, frame->place.dso,
					 fields, start, printer->texts.count - start });
	hash_index_add(&printer->index, hash, id);
	return id;
}

static bool is_text_of(const struct frame_text *text, const struct sample_frame *frame, u32 fields)
{
	return text->recorded == frame->recorded && text->address == frame->place.address &&
	       text->dso == frame->place.dso && text->fields == fields;
}

void text_add_script_frames(struct text *out, struct frame_printer *printer,
			    struct sample_frames frames, u32 fields)
{
	for (const struct sample_frame *frame = frames.items; frame < frames.items + frames.count;
	     frame++) {
		const u64 hash = hash_mix(frame->place.dso, frame->recorded);
		u32 found = hash_index_find(&printer->index, hash, id,
					    is_text_of(&printer->known.items[id], frame, fields));

		if (unlikely(found == NO_ID))
			found = learn(printer, frame, fields, hash);

		const struct frame_text *text = &printer->known.items[found];
		text_append(out, printer->texts.items + text->start, text->length);
	}
}
