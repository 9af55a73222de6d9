/* The view of the table, and those that open from it. */
#pragma once

#include "output/browser/sheet.h"
#include "output/browser/view.h"

void browser_open_table(struct browser *browser);

/* Each says why, if it cannot open. They borrow the sheet. */
void browser_open_code(struct browser *browser, const struct sheet *sheet,
		       const struct place *place);
void browser_open_calls(struct browser *browser, const struct sheet *sheet,
			const struct place *place);

void paint_sheet(const struct sheet *sheet, u32 page, struct frame *frame);

/* Such as `, comm: sh`, for each zoom, or only for those that zooms_admit_task() heeds. */
void text_add_zooms(struct text *out, const struct sheet *sheet, bool only_tasks);
