/* One screenful as text: what views paint, and the terminal shows. */
#pragma once

#include "base/text.h"

/* In a line: what comes before this stays in place when the rest scrolls sideways. */
#define FRAME_PIN '\001'

/* Lines may also hold this colour, and those of percent_colour(). */
#define COLOUR_SOURCE "\033[36m"

/* The title, the heading and the status line. */
#define FRAME_MARGIN_LINES 3

struct frame {
	struct text title, heading, status;
	struct text body; /* each line ends in a newline */
	u32 selected;	  /* a line of the body, or NO_ID */
	size_t shift;	  /* the columns scrolled out to the left */
	bool asks;	  /* the user is typing at the end of the status line */
};

/* Empties it, but keeps its memory. */
void frame_clear(struct frame *frame);
void frame_deinit(struct frame *frame);

/* The columns that the longest line takes. */
size_t frame_width(struct frame *frame);

enum glyph_kind {
	GLYPH_END, /* of the line */
	GLYPH_CHARACTER,
	GLYPH_COLOUR,
	GLYPH_PIN,
};

struct glyph {
	enum glyph_kind kind;
	u32 code; /* a character that the locale has, or the number in a colour's sequence */
	u32 width;
};

/* Reads the next piece of a line, and moves past it unless it is the end of the string. */
struct glyph glyph_next(const char **at);

/* The columns that a line takes. */
size_t line_width(const char *line);
