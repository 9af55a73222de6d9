/* An annotated function as text: its disassembly with the source, or the source alone. */
#include "base/escape.h"
#include "output/annotate/annotation_output.h"

#include "output/percent.h"

#include <errno.h>

#define LONGEST_GAP 8 /* of lines without code, that is shown rather than skipped */
#define RAW_BYTES_WIDTH 31
#define PLACE_WIDTH 22

static const struct {
	const char *title;
	size_t width;
} cost_columns[] = {
	[COST_PERCENT] = { "Percent", 8 },
	[COST_SAMPLES] = { "Samples", 8 },
	[COST_PERIOD] = { "Period", 12 },
};

struct listing {
	struct text *out;
	const struct annotation *annotation;
	const struct annotation_style *style;
	bool bare; /* lines start without their costs */
};

double annotation_percent(const struct annotation *annotation, const struct annotation_style *style,
			  const struct cost *costs, u32 event)
{
	const struct cost whole =
		style->percent_of_profile ? style->events[event].total : annotation->totals[event];
	const u64 divisor = style->percent_of_samples ? whole.samples : whole.period;
	const u64 part = style->percent_of_samples ? costs[event].samples : costs[event].period;

	return percent_of(part, divisor);
}

static size_t costs_width(const struct listing *listing)
{
	return listing->annotation->event_count * cost_columns[listing->style->format].width;
}

static void add_cost(const struct listing *listing, const struct cost *costs, u32 event)
{
	const struct annotation_style *style = listing->style;
	const double percent = annotation_percent(listing->annotation, style, costs, event);
	const char *colour = style->colour ? percent_colour(percent) : NULL;
	struct text *out = listing->out;

	text_add(out, colour ?: "");

	const size_t start = out->count;

	text_add_char(out, ' ');
	if (style->format == COST_PERCENT)
		text_add_hundredths(out, percent);
	else if (style->format == COST_SAMPLES)
		text_add_decimal(out, costs[event].samples, 1);
	else
		text_add_decimal(out, costs[event].period, 1);
	text_align_right(out, start, cost_columns[style->format].width);
	text_add(out, colour ? COLOUR_RESET : "");
}

/* Blanks if `costs` is NULL. */
static void add_costs(const struct listing *listing, const struct cost *costs)
{
	if (!costs)
		text_repeat(listing->out, ' ', costs_width(listing));
	for (u32 event = 0; costs && event < listing->annotation->event_count; event++)
		add_cost(listing, costs, event);
}

static void start_line(const struct listing *listing, const struct cost *costs)
{
	if (listing->bare)
		return;
	add_costs(listing, costs);
	text_add(listing->out, " : ");
}

static void add_heading(const struct listing *listing)
{
	const struct annotation *annotation = listing->annotation;
	const struct annotation_style *style = listing->style;
	struct text *out = listing->out;
	const size_t start = out->count;

	text_printf(out, " %-*s|\t", (int)costs_width(listing), cost_columns[style->format].title);
	text_add(out, style->source_only ? "Source code of " : "Source code & Disassembly of ");
	text_add_escaped(out, style->full_paths ? annotation->dso->path : annotation->dso->name);
	for (u32 event = 0; event < annotation->event_count; event++) {
		text_add(out, event ? ", " : " for ");
		text_add_escaped(out, style->events[event].name);
	}
	for (u32 event = 0; event < annotation->event_count; event++)
		text_printf(out, "%s%" PRIu64, event ? ", " : " (",
			    annotation->totals[event].samples);
	text_printf(out, " samples, percent: %s %s)\n",
		    style->percent_of_profile ? "global" : "local",
		    style->percent_of_samples ? "hits" : "period");
	text_repeat(out, '-', out->count - start + 4); /* as far as the tab moves the title */
	text_end_line(out);
}

static void add_label(const struct listing *listing)
{
	const struct annotation *annotation = listing->annotation;
	struct text *out = listing->out;

	start_line(listing, NULL);
	text_add_hex(out, annotation->instructions.items[0].address, 16);
	text_add(out, " <");
	text_add_escaped(out, annotation->name);
	text_add(out, ">:\n");
}

static void add_file_remark(const struct listing *listing, const struct annotated_file *file)
{
	const int failure = file->source->failure;

	if (!failure && !file->newer_than_binary)
		return;
	start_line(listing, NULL);
	text_add(listing->out, "(");
	text_add_escaped(listing->out, file->source->path);
	if (failure == ENOENT)
		text_add(listing->out, " is missing)\n");
	else if (failure)
		text_printf(listing->out, " cannot be read: %s)\n",
			    failure == EINVAL ? "not a regular file" : strerror(failure));
	else
		text_add(listing->out, " is newer than the binary: its lines may not match)\n");
}

static void add_remarks(const struct listing *listing)
{
	const struct annotation *annotation = listing->annotation;

	vector_for_each(file, &annotation->files)
		add_file_remark(listing, file);
	if (annotation->lacks_source) {
		start_line(listing, NULL);
		text_add(listing->out, "(no line information)\n");
	}
	if (annotation->undecoded_count && !listing->style->source_only) {
		start_line(listing, NULL);
		text_printf(listing->out,
			    "(Capstone cannot decode %zu of the instructions: see .byte)\n",
			    annotation->undecoded_count);
	}
}

static void add_place(const struct listing *listing, const char *file, u32 line)
{
	text_add_escaped(listing->out, !file			    ? "??"
				       : listing->style->full_paths ? file
								    : basename(file));
	text_add_char(listing->out, ':');
	text_add_decimal(listing->out, line, 1);
}

static void add_inlined_calls(const struct listing *listing, struct source_chain chain)
{
	for (u32 i = 0; i + 1 < chain.count; i++) {
		start_line(listing, NULL);
		text_add(listing->out, "  in ");
		text_add_escaped(listing->out, chain.frames[i].function ?: "??");
		text_add(listing->out, ", inlined at ");
		add_place(listing, chain.frames[i + 1].file, chain.frames[i + 1].line);
		text_end_line(listing->out);
	}
}

static void add_source_of(const struct listing *listing,
			  const struct annotated_instruction *instruction)
{
	const struct source_frame *frame = instruction->source.frames;
	struct text *out = listing->out;

	if (!instruction->starts_source || !instruction->source.count)
		return;
	start_line(listing, NULL);

	const size_t start = out->count;

	add_place(listing, frame->file, frame->line);
	if (instruction->line != NO_ID) {
		const char *text = listing->annotation->lines.items[instruction->line].text ?: "";

		text_repeat(out, ' ', MAX(1, PLACE_WIDTH - (ptrdiff_t)(out->count - start)));
		text_add_source_line(out, text + strspn(text, " \t"));
	}
	text_end_line(out);
	if (instruction->starts_call)
		add_inlined_calls(listing, instruction->source);
}

void text_add_instruction_bytes(struct text *out, const struct annotated_instruction *instruction)
{
	for (size_t i = 0; i < instruction->code.size; i++) {
		text_add_hex(out, instruction->bytes[i], 2);
		text_add_char(out, ' ');
	}
	text_repeat(out, ' ', RAW_BYTES_WIDTH - 3 * instruction->code.size);
}

static void add_instruction(const struct listing *listing,
			    const struct annotated_instruction *instruction)
{
	struct text *out = listing->out;

	start_line(listing, instruction->costs);
	text_add(out, "  ");
	text_add_hex(out, instruction->address, 1);
	text_add(out, ":   ");
	if (listing->style->raw_bytes)
		text_add_instruction_bytes(out, instruction);
	text_add_instruction(out, instruction);
	text_end_line(out);
}

static void add_disassembly(const struct listing *listing)
{
	vector_for_each(instruction, &listing->annotation->instructions) {
		add_source_of(listing, instruction);
		add_instruction(listing, instruction);
	}
}

/* `line` is NULL for one without instructions. */
static void add_numbered_line(const struct listing *listing, const struct annotated_line *line,
			      u32 number, const char *text)
{
	add_costs(listing, line ? line->self : NULL);
	text_add(listing->out, " |");
	start_line(listing, line ? line->total : NULL);
	text_printf(listing->out, "%5u  ", number);
	text_add_source_line(listing->out, text ?: "");
	text_end_line(listing->out);
}

static void start_remark_between_lines(const struct listing *listing)
{
	add_costs(listing, NULL);
	text_add(listing->out, " |");
	start_line(listing, NULL);
}

/* Says where a run of lines is: the file, and the function if that was inlined. */
static void add_run_heading(const struct listing *listing, const struct annotated_line *line)
{
	start_remark_between_lines(listing);
	add_place(listing, listing->annotation->files.items[line->file].source->name, line->number);
	if (line->inlined) {
		text_add(listing->out, " in ");
		text_add_escaped(listing->out, line->inlined);
		text_add(listing->out, " (inlined)");
	}
	text_end_line(listing->out);
}

static bool continues_run(const struct annotated_line *previous, const struct annotated_line *line)
{
	return previous->file == line->file && line->number - previous->number <= LONGEST_GAP &&
	       string_equal(previous->inlined ?: "", line->inlined ?: "");
}

static void add_lines(const struct listing *listing)
{
	const struct annotated_line *previous = NULL;
	const int width = costs_width(listing);

	text_printf(listing->out, "%*s |%*s :\n", width, "Self", width, "Total");
	vector_for_each(line, &listing->annotation->lines) {
		const struct source_file *file =
			listing->annotation->files.items[line->file].source;

		if (!previous || !continues_run(previous, line))
			add_run_heading(listing, line);
		else
			for (u32 number = previous->number + 1; number < line->number; number++)
				if (source_file_line(file, number))
					add_numbered_line(listing, NULL, number,
							  source_file_line(file, number));
		add_numbered_line(listing, line, line->number, line->text);
		previous = line;
	}
}

/* So that the column adds up. */
static void add_cost_without_line(const struct listing *listing)
{
	const struct annotation *annotation = listing->annotation;
	u64 samples = 0;

	for (u32 event = 0; event < annotation->event_count; event++)
		samples += annotation->without_line[event].samples;
	if (!samples)
		return;
	add_costs(listing, annotation->without_line);
	text_add(listing->out, " |");
	start_line(listing, NULL);
	text_add(listing->out, "(instructions without a line)\n");
}

void annotation_add_text(struct text *out, const struct annotation *annotation,
			 const struct annotation_style *style)
{
	const struct listing listing = { out, annotation, style, false };

	if (!style->quiet)
		add_heading(&listing);
	add_label(&listing);
	add_remarks(&listing);
	if (style->source_only) {
		add_lines(&listing);
		add_cost_without_line(&listing);
	} else {
		add_disassembly(&listing);
	}
}

void annotation_add_cost_titles(struct text *out, const struct annotation *annotation,
				const struct annotation_style *style)
{
	for (u32 event = 0; event < annotation->event_count; event++)
		text_printf(out, "%*s", (int)cost_columns[style->format].width,
			    cost_columns[style->format].title);
}

void annotation_add_costs(struct text *out, const struct annotation *annotation,
			  const struct annotation_style *style, const struct cost *costs)
{
	add_costs(&(struct listing){ out, annotation, style, true }, costs);
}

void annotation_add_remarks(struct text *out, const struct annotation *annotation,
			    const struct annotation_style *style)
{
	add_remarks(&(struct listing){ out, annotation, style, true });
}

void annotation_add_source(struct text *out, const struct annotation *annotation,
			   const struct annotation_style *style,
			   const struct annotated_instruction *instruction)
{
	add_source_of(&(struct listing){ out, annotation, style, true }, instruction);
}
