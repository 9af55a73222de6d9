/* Where the output goes: standard output, through a pager if that is a terminal. */
#pragma once

#include "settings.h"

#include <stdio.h>

struct destination {
	struct writer writer;
	FILE *pager;
	bool colour;
};

bool wants_colour(const struct settings *settings);

MUST_CHECK struct error *destination_open(struct destination *destination,
					  const struct settings *settings);

/* Waits for the pager. A reader that stopped early is no failure. */
MUST_CHECK struct error *destination_close(struct destination *destination);

/* Opens, writes the text, and closes. */
MUST_CHECK struct error *print_text(const struct settings *settings, struct text *text);
