/* What a report counts: samples, their branches, or the weights of memory accesses. */
#pragma once

#include "settings.h"

/* Sets the request's unit and what follows from it. Fails if the recording lacks the data. */
MUST_CHECK struct error *choose_mode(struct column_request *request,
				     const struct settings *settings, const struct scan *scan);
