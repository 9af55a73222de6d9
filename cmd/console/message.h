/* What the program says on standard error, and how it ends. */
#pragma once

#include "base/error.h"

#define PROGRAM "maps-report"

enum status {
	STATUS_DONE,
	STATUS_THRESHOLD, /* a threshold that the user set was crossed */
	STATUS_FAILED,	  /* bad usage, nothing to report, or no way to write it */
	STATUS_DAMAGED,	  /* all that was readable was reported */
};

/* One line each. Anything in it that a terminal would act on is escaped. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void note(const char *format, ...) PRINTF_LIKE(1, 2);

/* Says the error, destroys it, and returns STATUS_FAILED. */
enum status fail(struct error *error);
