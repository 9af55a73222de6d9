/* Paints the annotation view: costs, the arrows of jumps, instructions and source. */
#include "base/escape.h"
#include "output/browser/code.h"
#include "output/browser/table.h"

static void paint_title(const struct code_listing *listing, struct text *out)
{
	const struct annotation *annotation = &listing->annotation;

	for (u32 event = 0; event < annotation->event_count; event++) {
		text_printf(out, "%s%" PRIu64 " samples of '", event ? ", " : "",
			    annotation->totals[event].samples);
		text_add_escaped(out, listing->events.items[event].name);
		text_add_char(out, '\'');
	}
	text_add_zooms(out, listing->sheet, true);
	text_printf(out, ", %s %s, in ", listing->style.percent_of_profile ? "global" : "local",
		    listing->style.percent_of_samples ? "hits" : "period");
	text_add_escaped(out, annotation->dso->path);
}

/* The source of the selected instruction may be far above the window, or turned off. */
static void paint_heading(const struct code_listing *listing, struct text *out)
{
	const struct source_chain chain =
		listing->annotation.instructions.items[code_listing_current(listing)].source;

	annotation_add_cost_titles(out, &listing->annotation, &listing->style);
	text_printf(out, "     %c", FRAME_PIN);
	if (chain.count && chain.frames->file) {
		text_add_escaped(out, basename(chain.frames->file));
		text_printf(out, ":%" PRIu32 " in ", chain.frames->line);
	}
	text_add_escaped(out, listing->annotation.name);
}

static u64 label_of(const struct code_listing *listing, u64 address)
{
	return listing->full_addresses
		       ? address
		       : address - listing->annotation.instructions.items[0].address;
}

static size_t label_width(const struct code_listing *listing)
{
	size_t digits = 1;

	for (u64 rest = label_of(listing, vector_last(&listing->annotation.instructions).address);
	     rest >= 16; rest /= 16)
		digits++;
	return digits;
}

static const char *flow_mark(const struct annotated_instruction *instruction)
{
	if (instruction->code.flow == FLOW_NEXT)
		return " ";
	if (instruction->code.flow == FLOW_RETURN)
		return "←";
	if (instruction->code.flow == FLOW_CALL || instruction->target_index == NO_ID)
		return "→";
	return instruction->code.target > instruction->address ? "↓" : "↑";
}

/* A jump within the function names only its label, and any other target only its symbol. */
static void add_simplified(struct text *out, const struct code_listing *listing,
			   const struct annotated_instruction *instruction)
{
	struct annotated_instruction shown = *instruction;

	if (shown.code.flow == FLOW_JUMP && shown.target_index != NO_ID) {
		shown.code.target = label_of(listing, shown.code.target);
		shown.target_name = NULL;
	} else if (shown.target_name) {
		shown.code.target = 0;
	}
	text_printf(out, "%s ", flow_mark(instruction));
	text_add_instruction(out, &shown);
}

void text_add_code_line(struct text *out, const struct code_listing *listing, size_t index)
{
	const struct code_line *line = &listing->lines.items[index];

	if (line->instruction == NO_ID) {
		text_add(out, listing->texts.items + line->text);
		return;
	}

	const struct annotated_instruction *instruction =
		&listing->annotation.instructions.items[line->instruction];
	text_printf(out, "%*" PRIx64 "%c ", (int)label_width(listing),
		    label_of(listing, instruction->address),
		    instruction->is_jump_target ? ':' : ' ');
	if (listing->style.raw_bytes)
		text_add_instruction_bytes(out, instruction);
	if (listing->raw)
		text_add_instruction(out, instruction);
	else
		add_simplified(out, listing, instruction);
}

/* The part of the arrow from the selected jump to its target that is beside this line. */
static const char *arrow_at(const struct code_listing *listing, size_t line)
{
	const u32 target = code_listing_jump(listing);

	if (target == NO_ID || !listing->draws_jumps)
		return "   ";

	const size_t from = listing->scroller.cursor.item, to = listing->line_of[target];
	if (line == to)
		return to < from ? "┌─▸" : to > from ? "└─▸" : " ─▸";
	if (line == from)
		return to < from ? "└──" : "┌──";
	return line > MIN(from, to) && line < MAX(from, to) ? "│  " : "   ";
}

/* Zeros would only hide the numbers that matter. */
static const struct cost *costs_at(const struct code_listing *listing, size_t line)
{
	const u32 index = listing->lines.items[line].instruction;

	for (u32 event = 0; index != NO_ID && event < listing->annotation.event_count; event++)
		if (listing->annotation.instructions.items[index].costs[event].samples)
			return listing->annotation.instructions.items[index].costs;
	return NULL;
}

void paint_code(const struct code_listing *listing, u32 page, struct frame *frame)
{
	struct text *out = &frame->body;

	paint_title(listing, &frame->title);
	paint_heading(listing, &frame->heading);
	scroller_for_each(at, &listing->scroller, page) {
		annotation_add_costs(out, &listing->annotation, &listing->style,
				     costs_at(listing, at.item));
		text_printf(out, " %s %c", arrow_at(listing, at.item), FRAME_PIN);
		if (listing->lines.items[at.item].instruction == NO_ID)
			text_add(out, COLOUR_SOURCE);
		text_add_code_line(out, listing, at.item);
		text_end_line(out);
	}
}
