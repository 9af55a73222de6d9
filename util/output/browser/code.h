/* The state of the annotation view: one function as a list of lines. */
#pragma once

#include "output/browser/sheet.h"

struct code_line {
	u32 instruction; /* NO_ID for a line of source, or a remark */
	u32 text;	 /* where that starts in `texts` */
};

struct code_listing {
	const struct sheet *sheet;
	struct annotation annotation;
	VECTOR(struct annotation_event) events;
	u32_vector hot; /* the instructions with samples, hottest first */

	struct annotation_style style;
	bool raw; /* as objdump has it, rather than simplified */
	bool full_addresses;
	bool draws_jumps;

	bool shows_source; /* call code_listing_lay_out() after changing it */
	VECTOR(struct code_line) lines;
	struct text texts;
	size_t remark_count; /* the first lines */
	u32 *line_of;	     /* by instruction */
	struct scroller scroller;
};

/* With the samples of the sheet's events and tasks. Deinit the listing whatever the result. */
MUST_CHECK struct error *code_listing_init(struct code_listing *listing, const struct sheet *sheet,
					   const struct place *place);
void code_listing_deinit(struct code_listing *listing);
void code_listing_lay_out(struct code_listing *listing);

/* The instruction under the cursor; on a line of text, the one that follows. */
u32 code_listing_current(const struct code_listing *listing);

/* Where the instruction under the cursor jumps to within the function, or NO_ID. */
u32 code_listing_jump(const struct code_listing *listing);

/* A line without its costs and arrows. */
void text_add_code_line(struct text *out, const struct code_listing *listing, size_t index);
void paint_code(const struct code_listing *listing, u32 page, struct frame *frame);
