#include "output/browser/frame.h"

#include "base/escape.h"

#include <wchar.h>

void frame_clear(struct frame *frame)
{
	frame->title.count = frame->heading.count = frame->status.count = frame->body.count = 0;
	frame->selected = NO_ID;
	frame->shift = 0;
	frame->asks = false;
}

void frame_deinit(struct frame *frame)
{
	text_deinit(&frame->title);
	text_deinit(&frame->heading);
	text_deinit(&frame->status);
	text_deinit(&frame->body);
}

/* For a character that the locale lacks. */
static u32 stand_in(u32 code)
{
	static const wchar_t drawn[] = L"│┌└─▸→←↑↓";
	static const char plain[] = "|,`->><^v";
	const wchar_t *found = wcschr(drawn, (wchar_t)code);

	return found ? plain[found - drawn] : '?';
}

static struct glyph next_character(const char **at)
{
	const unsigned length = utf8_length(*at);
	u32 code = (u8) * (*at)++;

	if (!length)
		return (struct glyph){ GLYPH_CHARACTER, '?', 1 };
	if (length > 1)
		code &= 0x7f >> length;
	for (unsigned i = 1; i < length; i++)
		code = code << 6 | (*(*at)++ & 0x3f);

	const int width = wcwidth((wchar_t)code);
	return width < 0 ? (struct glyph){ GLYPH_CHARACTER, stand_in(code), 1 }
			 : (struct glyph){ GLYPH_CHARACTER, code, width };
}

struct glyph glyph_next(const char **at)
{
	if (!**at || **at == '\n') {
		*at += **at == '\n';
		return (struct glyph){ .kind = GLYPH_END };
	}
	if (**at == FRAME_PIN) {
		++*at;
		return (struct glyph){ .kind = GLYPH_PIN };
	}
	if (**at != '\033' || (*at)[1] != '[')
		return next_character(at);

	char *end;
	const u32 colour = strtoul(*at + 2, &end, 10);

	*at = end + (*end == 'm');
	return (struct glyph){ .kind = GLYPH_COLOUR, .code = colour };
}

static size_t pass_line(const char **at)
{
	size_t width = 0;

	for (struct glyph glyph; (glyph = glyph_next(at)).kind != GLYPH_END;)
		width += glyph.width;
	return width;
}

size_t line_width(const char *line)
{
	return pass_line(&line);
}

size_t frame_width(struct frame *frame)
{
	size_t widest = line_width(text_string(&frame->heading));

	for (const char *at = text_string(&frame->body); *at;) {
		const size_t width = pass_line(&at);

		widest = MAX(widest, width);
	}
	return widest;
}
