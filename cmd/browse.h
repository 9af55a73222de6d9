/* The report in the interactive browser. */
#pragma once

#include "analysis/analysis.h"
#include "console/message.h"

/* Refuses the options that need the browser without it, and with it those that only print. */
MUST_CHECK struct error *check_browser_options(const struct settings *settings);

enum status run_browser(struct settings *settings, struct page_style style,
			struct stopwatch *watch);
