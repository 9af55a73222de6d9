#include "output/inspect/dump_records.h"

#include "base/escape.h"
#include "output/inspect/dump_text.h"

void text_add_name_line(struct text *out, const char *name)
{
	text_add_escaped(out, name);
	text_end_line(out);
}

void text_add_by_layout(struct text *out, struct cursor *body, const char *layout)
{
	for (const char *mark; (mark = strchr(layout, '%')); layout = mark + 3) {
		const u64 value = mark[1] == '8'   ? cursor_u64(body)
				  : mark[1] == '4' ? cursor_u32(body)
				  : mark[1] == '2' ? cursor_u16(body)
						   : cursor_u8(body);

		text_append(out, layout, mark - layout);
		if (mark[2] == 'u')
			text_add_decimal(out, value, 1);
		else if (mark[2] == 'd')
			text_add_signed(out, mark[1] == '4' ? (s32)value : (s64)value);
		else if (mark[2] == 'x')
			text_add_hex(out, value, 1);
		else if (mark[2] == '#')
			text_add_prefixed_hex(out, value, 1);
	}
	text_add(out, layout);
}

void text_add_record_body(struct text *out, const struct header *header,
			  const struct record *record)
{
	const u32 type = record->header.type;
	const struct record_text *text = type < RECORD_ATTR	  ? &kernel_record_texts[type]
					 : type < RECORD_TYPE_END ? &recorder_record_texts[type]
								  : NULL;
	struct described it = { header, record, record->body };
	const size_t start = out->count;

	if (!text || !text->layout) {
		text_add(out, UNHANDLED);
		return;
	}
	it.body.failed = !record_is_whole(record);
	text_add_by_layout(out, &it.body, text->layout);
	if (text->describe && !it.body.failed)
		text->describe(out, &it);
	if (it.body.failed) {
		out->count = start;
		text_add(out, ": malformed\n");
	}
}
