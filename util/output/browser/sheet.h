/* The state of the browser's table: a profile, and the part of it that the user is looking at. */
#pragma once

#include "output/browser/browser.h"
#include "output/browser/folds.h"
#include "output/browser/scroller.h"
#include "output/browser/zoom.h"

/* One table of the profile. */
struct tab {
	struct grid grid; /* empty until the tab is first shown */
	u32_vector lines; /* those that are shown; the scroller's items */
	struct cost cost; /* of the rows that pass the zooms */
	struct folds folds;
	struct scroller scroller;
};

/* A profile that the user has asked for, by giving other keys. */
struct sorting {
	struct columns columns;
	struct profile profile;
};

struct sheet {
	const struct browser_options *options;
	struct sorting *sorting; /* NULL while the first profile is shown */
	struct profile profile;	 /* a shallow copy, whose totals follow the zooms */
	struct graph_builder *builder;
	struct annotator *annotator;
	VECTOR(struct tab) tabs;
	struct tab *tab;

	/* Call sheet_refresh() after changing these. */
	zoom_vector zooms;
	struct page_style style;
	bool callers_first;
	bool relative;
};

void sheet_init(struct sheet *sheet, const struct browser_options *options);
void sheet_deinit(struct sheet *sheet);

/* Works out the lines of the current tab. The cursor stays on its row, if that is still shown. */
void sheet_refresh(struct sheet *sheet);

/* Builds another profile, on the same scan if possible. A leading `+` adds to the present keys. */
MUST_CHECK struct error *sheet_sort(struct sheet *sheet, const char *keys, bool children);

/* What the shares in call graphs are taken of. */
u64 sheet_total(const struct sheet *sheet);

/* NULL if the table is empty. */
const struct row *sheet_row(const struct sheet *sheet);

/* The code under the cursor, be it a row's or a step's. NULL if the row is not one function's. */
const struct place *sheet_place(const struct sheet *sheet);

static inline const char *sheet_why_no_graphs(const struct sheet *sheet)
{
	return sheet->profile.options.has_stacks ? "there are no call graphs; start without -g none"
						 : "there are no call graphs; record with -g";
}
