#include "profile/annotate/annotation_lines.h"

#include "base/clock.h"
#include "base/int_map.h"

struct gatherer {
	struct annotation *annotation;
	struct source_files *files;
	struct timespec built;
	struct int_map file_index; /* by the address of a source_file */
	struct int_map line_index; /* by line_key() */
};

static u64 line_key(u32 file, u32 number)
{
	return (u64)file << 32 | number;
}

static bool has_line(const struct source_frame *frame)
{
	return frame->file && frame->line;
}

static u32 file_of(struct gatherer *gatherer, const struct source_frame *frame)
{
	struct annotation *annotation = gatherer->annotation;
	const struct source_file *source = source_files_get(gatherer->files, frame->file);
	const bool is_newer =
		gatherer->built.tv_sec && timespec_compare(source->modified, gatherer->built) > 0;
	const u32 index =
		*int_map_at(&gatherer->file_index, (uintptr_t)source, annotation->files.count);

	if (index == annotation->files.count)
		vector_push(&annotation->files, (struct annotated_file){ source, is_newer });
	return index;
}

static struct cost *new_costs(struct annotation *annotation)
{
	return arena_array(&annotation->arena, struct cost, annotation->event_count);
}

/* Adds the line if it is new. */
static u32 line_of(struct gatherer *gatherer, const struct source_frame *frame)
{
	struct annotation *annotation = gatherer->annotation;
	const u32 file = file_of(gatherer, frame);
	const u32 index = *int_map_at(&gatherer->line_index, line_key(file, frame->line),
				      annotation->lines.count);

	if (index == annotation->lines.count)
		vector_push(&annotation->lines,
			    (struct annotated_line){
				    .file = file,
				    .number = frame->line,
				    .text = source_file_line(annotation->files.items[file].source,
							     frame->line),
				    .inlined = frame->function,
				    .self = new_costs(annotation),
				    .total = new_costs(annotation),
			    });
	return index;
}

static int compare_lines(const void *left, const void *right)
{
	const struct annotated_line *a = left, *b = right;

	return COMPARE(line_key(a->file, a->number), line_key(b->file, b->number));
}

static void list_lines(struct gatherer *gatherer)
{
	struct annotation *annotation = gatherer->annotation;

	vector_for_each(instruction, &annotation->instructions) {
		for (u32 i = instruction->source.count; i--;)
			if (has_line(&instruction->source.frames[i]))
				line_of(gatherer, &instruction->source.frames[i]);
	}
	vector_sort(&annotation->lines, compare_lines);
	vector_for_each(line, &annotation->lines)
		*int_map_find(&gatherer->line_index, line_key(line->file, line->number)) =
			line - annotation->lines.items;
}

static void add_costs(const struct annotation *annotation, struct cost *sums,
		      const struct cost *costs)
{
	for (u32 event = 0; event < annotation->event_count; event++)
		cost_add(&sums[event], costs[event]);
}

static bool same_place(const struct source_frame *a, const struct source_frame *b)
{
	return a->line == b->line && string_equal(a->file ?: "", b->file ?: "");
}

/* Recursion, or a one-line function inlined into itself, must not count twice. */
static bool repeats_inner_frame(struct source_chain chain, u32 frame)
{
	for (u32 inner = 0; inner < frame; inner++)
		if (same_place(&chain.frames[inner], &chain.frames[frame]))
			return true;
	return false;
}

static void charge_lines(struct gatherer *gatherer, struct annotated_instruction *instruction)
{
	struct annotation *annotation = gatherer->annotation;
	const struct source_chain chain = instruction->source;

	for (u32 i = 0; i < chain.count; i++) {
		if (!has_line(&chain.frames[i]) || repeats_inner_frame(chain, i))
			continue;

		const u32 line = line_of(gatherer, &chain.frames[i]);

		add_costs(annotation, annotation->lines.items[line].total, instruction->costs);
		if (i == 0)
			instruction->line = line;
	}
	add_costs(annotation,
		  instruction->line == NO_ID ? annotation->without_line
					     : annotation->lines.items[instruction->line].self,
		  instruction->costs);
}

static bool same_calls(struct source_chain a, struct source_chain b)
{
	if (a.count != b.count)
		return false;
	for (u32 i = 1; i < a.count; i++)
		if (!same_place(&a.frames[i], &b.frames[i]) ||
		    !string_equal(a.frames[i - 1].function ?: "", b.frames[i - 1].function ?: ""))
			return false;
	return true;
}

void annotation_gather_lines(struct annotation *annotation, struct source_files *files,
			     struct timespec built)
{
	struct gatherer gatherer = { .annotation = annotation, .files = files, .built = built };
	struct source_chain previous = {};

	annotation->without_line = new_costs(annotation);
	list_lines(&gatherer);
	vector_for_each(instruction, &annotation->instructions) {
		const struct source_chain chain = instruction->source;

		charge_lines(&gatherer, instruction);
		instruction->starts_call = !same_calls(previous, chain);
		instruction->starts_source =
			instruction->starts_call ||
			(chain.count && !same_place(previous.frames, chain.frames));
		previous = chain;
	}
	int_map_deinit(&gatherer.file_index);
	int_map_deinit(&gatherer.line_index);
}
