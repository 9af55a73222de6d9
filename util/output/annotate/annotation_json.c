/* An annotated function as JSON. Documentation/annotate.md describes the members. */
#include "output/annotate/annotation_output.h"
#include "output/json_text.h"

#include <errno.h>

struct document {
	struct text *out;
	const struct annotation *annotation;
	const struct annotation_style *style;
};

/* A string, because many readers round numbers to 53 bits. */
static void add_address(struct text *out, const char *key, u64 address)
{
	json_add_key(out, key);
	text_printf(out, "\"0x%" PRIx64 "\"", address);
}

static void add_costs(const struct document *document, const char *key, const struct cost *costs)
{
	struct text *out = document->out;

	json_begin_array(out, key);
	for (u32 event = 0; event < document->annotation->event_count; event++) {
		json_begin_object(out);
		json_add_number_member(out, "samples", costs[event].samples);
		json_add_number_member(out, "period", costs[event].period);
		json_add_key(out, "percent");
		text_add_hundredths(out, annotation_percent(document->annotation, document->style,
							    costs, event));
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_frames(const struct document *document, struct source_chain chain)
{
	struct text *out = document->out;

	json_begin_array(out, "frames");
	for (u32 i = 0; i < chain.count; i++) {
		json_begin_object(out);
		json_add_string_member(out, "function",
				       i + 1 < chain.count ? chain.frames[i].function
							   : document->annotation->name);
		json_add_string_member(out, "file", chain.frames[i].file);
		json_add_number_member(out, "line", chain.frames[i].line);
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_target(struct text *out, const struct annotated_instruction *instruction)
{
	json_add_key(out, "target");
	text_add_char(out, '{');
	json_add_string_member(out, "kind",
			       instruction->code.target_kind == TARGET_CODE ? "code" : "data");
	if (instruction->code.target)
		add_address(out, "address", instruction->code.target);
	json_add_string_member(out, "symbol", instruction->target_name);
	json_add_number_member(out, "offset", instruction->target_offset);
	text_add_char(out, '}');
}

static void add_instruction(const struct document *document,
			    const struct annotated_instruction *instruction)
{
	CLEANUP(text_deinit) struct text text = {};
	struct text *out = document->out;

	json_begin_object(out);
	add_address(out, "address", instruction->address);
	for (size_t i = 0; i < instruction->code.size; i++)
		text_add_hex(&text, instruction->bytes[i], 2);
	json_add_string_member(out, "bytes", text_string(&text));
	text.count = 0;
	text_add_instruction(&text, instruction);
	json_add_string_member(out, "text", text_string(&text));
	if (instruction->code.target_kind != TARGET_NONE)
		add_target(out, instruction);
	add_costs(document, "costs", instruction->costs);
	add_frames(document, instruction->source);
	text_add_char(out, '}');
}

static const char *file_status(const struct annotated_file *file)
{
	if (file->source->failure)
		return file->source->failure == ENOENT ? "missing" : "unreadable";
	return file->newer_than_binary ? "newer" : "found";
}

static void add_file(struct text *out, const struct annotated_file *file)
{
	json_begin_object(out);
	json_add_string_member(out, "file", file->source->name);
	json_add_string_member(out, "path", file->source->path);
	json_add_string_member(out, "status", file_status(file));
	text_add_char(out, '}');
}

static void add_line(const struct document *document, const struct annotated_line *line)
{
	struct text *out = document->out;

	json_begin_object(out);
	json_add_string_member(out, "file",
			       document->annotation->files.items[line->file].source->name);
	json_add_number_member(out, "line", line->number);
	json_add_string_member(out, "text", line->text);
	json_add_string_member(out, "inlined", line->inlined);
	add_costs(document, "self", line->self);
	add_costs(document, "total", line->total);
	text_add_char(out, '}');
}

void annotation_add_json(struct text *out, const struct annotation *annotation,
			 const struct annotation_style *style)
{
	const struct document document = { out, annotation, style };

	text_add_char(out, '{');
	json_add_string_member(out, "symbol", annotation->name);
	json_add_string_member(out, "dso", annotation->dso->path);
	add_address(out, "address", annotation->instructions.items[0].address);
	json_begin_array(out, "events");
	for (u32 event = 0; event < annotation->event_count; event++)
		json_add_item(out, style->events[event].name);
	text_add_char(out, ']');
	add_costs(&document, "costs", annotation->totals);

	json_begin_array(out, "files");
	vector_for_each(file, &annotation->files)
		add_file(out, file);
	text_add_char(out, ']');
	json_begin_array(out, "lines");
	vector_for_each(line, &annotation->lines)
		add_line(&document, line);
	text_add_char(out, ']');
	if (!style->source_only) {
		json_begin_array(out, "instructions");
		vector_for_each(instruction, &annotation->instructions)
			add_instruction(&document, instruction);
		text_add_char(out, ']');
	}
	text_add_char(out, '}');
}
