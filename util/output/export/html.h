/* One page that draws a report or a comparison from the data within it. Its files are in html/. */
#pragma once

#include "output/diff/diff_formats.h"

/* Adds the stacks of one run of a comparison, for diff_style.html_runs. */
void html_add_run(struct text *out, const struct profile *profile, bool is_new);

diff_formatter diff_add_html;
