#include "output/annotate/annotation_output.h"
#include "output/json_text.h"

#include <errno.h>

struct writer {
	struct text *out;
	const struct annotation *annotation;
	const struct annotation_style *style;
};

static void add_string(struct text *out, const char *key, const char *value)
{
	json_add_key(out, key);
	json_add_string(out, value);
}

static void add_number(struct text *out, const char *key, u64 value)
{
	json_add_key(out, key);
	text_add_decimal(out, value, 1);
}

/* A string, because many readers round numbers to 53 bits. */
static void add_address(struct text *out, const char *key, u64 address)
{
	json_add_key(out, key);
	text_printf(out, "\"0x%" PRIx64 "\"", address);
}

static void begin_array(struct text *out, const char *key)
{
	json_add_key(out, key);
	text_add_char(out, '[');
}

static void begin_element(struct text *out)
{
	json_add_comma(out);
	text_add_char(out, '{');
}

static void add_costs(const struct writer *writer, const char *key, const struct cost *costs)
{
	struct text *out = writer->out;

	begin_array(out, key);
	for (u32 event = 0; event < writer->annotation->event_count; event++) {
		begin_element(out);
		add_number(out, "samples", costs[event].samples);
		add_number(out, "period", costs[event].period);
		json_add_key(out, "percent");
		text_add_hundredths(
			out, annotation_percent(writer->annotation, writer->style, costs, event));
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_frames(const struct writer *writer, struct source_chain chain)
{
	struct text *out = writer->out;

	begin_array(out, "frames");
	for (u32 i = 0; i < chain.count; i++) {
		begin_element(out);
		add_string(out, "function",
			   i + 1 < chain.count ? chain.frames[i].function
					       : writer->annotation->name);
		add_string(out, "file", chain.frames[i].file);
		add_number(out, "line", chain.frames[i].line);
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_target(struct text *out, const struct annotated_instruction *instruction)
{
	json_add_key(out, "target");
	text_add_char(out, '{');
	add_string(out, "kind", instruction->code.target_kind == TARGET_CODE ? "code" : "data");
	if (instruction->code.target)
		add_address(out, "address", instruction->code.target);
	add_string(out, "symbol", instruction->target_name);
	add_number(out, "offset", instruction->target_offset);
	text_add_char(out, '}');
}

static void add_instruction(const struct writer *writer,
			    const struct annotated_instruction *instruction)
{
	CLEANUP(text_deinit) struct text text = {};
	struct text *out = writer->out;

	begin_element(out);
	add_address(out, "address", instruction->address);
	for (size_t i = 0; i < instruction->code.size; i++)
		text_add_hex(&text, instruction->bytes[i], 2);
	add_string(out, "bytes", text_string(&text));
	text.count = 0;
	text_add_instruction(&text, instruction);
	add_string(out, "text", text_string(&text));
	if (instruction->code.target_kind != TARGET_NONE)
		add_target(out, instruction);
	add_costs(writer, "costs", instruction->costs);
	add_frames(writer, instruction->source);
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
	begin_element(out);
	add_string(out, "file", file->source->name);
	add_string(out, "path", file->source->path);
	add_string(out, "status", file_status(file));
	text_add_char(out, '}');
}

static void add_line(const struct writer *writer, const struct annotated_line *line)
{
	struct text *out = writer->out;

	begin_element(out);
	add_string(out, "file", writer->annotation->files.items[line->file].source->name);
	add_number(out, "line", line->number);
	add_string(out, "text", line->text);
	add_string(out, "inlined", line->inlined);
	add_costs(writer, "self", line->self);
	add_costs(writer, "total", line->total);
	text_add_char(out, '}');
}

void annotation_add_json(struct text *out, const struct annotation *annotation,
			 const struct annotation_style *style)
{
	const struct writer writer = { out, annotation, style };

	text_add_char(out, '{');
	add_string(out, "symbol", annotation->name);
	add_string(out, "dso", annotation->dso->path);
	add_address(out, "address", annotation->instructions.items[0].address);
	begin_array(out, "events");
	for (u32 event = 0; event < annotation->event_count; event++) {
		json_add_comma(out);
		json_add_string(out, style->events[event].name);
	}
	text_add_char(out, ']');
	add_costs(&writer, "costs", annotation->totals);

	begin_array(out, "files");
	vector_for_each(file, &annotation->files)
		add_file(out, file);
	text_add_char(out, ']');
	begin_array(out, "lines");
	vector_for_each(line, &annotation->lines)
		add_line(&writer, line);
	text_add_char(out, ']');
	if (!style->source_only) {
		begin_array(out, "instructions");
		vector_for_each(instruction, &annotation->instructions)
			add_instruction(&writer, instruction);
		text_add_char(out, ']');
	}
	text_add_char(out, '}');
}
