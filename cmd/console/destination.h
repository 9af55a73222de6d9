/* Where the output goes: the file of -o, or standard output, through a pager on a terminal. */
#pragma once

#include "output_file.h"
#include "settings/settings.h"

#include <stdio.h>

struct destination {
	struct writer writer;
	FILE *pager;
	const char *path; /* NULL for standard output */
	struct output_file file;
	bool colour;
};

bool writes_to_terminal(const struct settings *settings);

/* Fails if the output would replace the file that is open as `fd`, or else is at `name`. */
MUST_CHECK struct error *check_not_output(const struct settings *settings, int fd,
					  const char *name);

bool wants_colour(const struct settings *settings);

MUST_CHECK struct error *destination_open(struct destination *destination,
					  const struct settings *settings);

/* Waits for the pager. A reader that stopped early is no failure. */
MUST_CHECK struct error *destination_close(struct destination *destination);

/* Opens, writes the text, and closes. */
MUST_CHECK struct error *print_text(const struct settings *settings, struct text *text);
