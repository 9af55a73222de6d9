/* The interactive browser. Documentation/browser.md describes what it shows. */
#pragma once

#include "output/annotation_output.h"
#include "output/browser_terminal.h"
#include "output/page.h"

struct browser_options {
	const struct profile *profile; /* the first; others are built on the same scan */
	struct column_request columns; /* what its columns were made from */
	struct page_style table;
	const struct annotation_options *annotation;
	struct annotation_style annotation_style; /* but for its events */
	const struct pool *damage, *notes;
};

/* What the scan must count, besides the needs of the first profile. */
struct key_needs browser_needs(void);

/* Takes over the terminal, and gives it back when the user leaves. */
MUST_CHECK struct error *browser_run(struct terminal *terminal,
				     const struct browser_options *options);
