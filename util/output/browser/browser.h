/* The interactive browser. Documentation/browser.md describes what it shows. */
#pragma once

#include "output/annotate/annotation_output.h"
#include "output/browser/terminal.h"
#include "output/table/page.h"

struct browser_options {
	const struct profile *profile; /* others are built on the same scan */
	struct column_request columns; /* what its columns were made from */
	struct key_needs counted;      /* by that scan */
	/*
	 * Scans again, for keys that need more than was counted. It replaces the three members
	 * above, but keeps the old profile alive until its next call. NULL if the input cannot be
	 * read again.
	 */
	struct error *(*read_again)(void *context, const char *sort, bool children);
	void *context;

	struct page_style table;
	const struct annotation_options *annotation;
	struct annotation_style annotation_style; /* but for its events */
	const struct pool *damage, *notes;
};

/* What the scan must count, besides the needs of the first profile. */
struct key_needs browser_needs(bool by_thread);

/* Takes over the terminal, and gives it back when the user leaves. */
MUST_CHECK struct error *browser_run(struct terminal *terminal,
				     const struct browser_options *options);
