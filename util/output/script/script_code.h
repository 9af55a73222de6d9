/* Places in the code as `script` prints them. `fields` is a set of enum script_field. */
#pragma once

#include "output/script/script_fields.h"
#include "profile/naming/stack_names.h"

#define SCRIPT_NUMBER_WIDTH 16

/* In hexadecimal, right-aligned in that width. */
void text_add_script_address(struct text *out, u64 address);

/* Such as `main+0x1c`, or `[unknown]`. */
void text_add_script_symbol(struct text *out, const struct namer *namer, const struct place *place,
			    u32 fields);

/* Such as ` (/usr/bin/make)`, if the fields have it. */
void text_add_script_dso(struct text *out, const struct namer *namer, const struct place *place,
			 u32 fields);

/* What follows an address: its symbol, DSO and source line, as far as the fields have them. */
void text_add_script_place(struct text *out, const struct namer *namer, const struct place *place,
			   u32 fields);

struct frame_text {
	u64 recorded; /* the address that it now has */
	size_t start; /* in the printer's `texts` */
	u32 length;
	bool made;
};

/* Stacks mostly repeat frames, so it keeps the text of each. For the frames of one table. */
struct frame_printer {
	const struct namer *namer; /* must have the source of every frame, if that is printed */
	const struct stack_naming *naming;
	u32 fields;

	VECTOR(struct frame_text) by_frame;
	struct text texts;
};

void frame_printer_deinit(struct frame_printer *printer);

/* Adds a line for each frame, and for each function that is inlined there. */
void text_add_script_frames(struct text *out, struct frame_printer *printer,
			    struct sample_frames frames);
