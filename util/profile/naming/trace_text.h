/* The text of tracepoint samples. libtraceevent is slow, so it sees each distinct value once. */
#pragma once

#include "profile/naming/namer.h"

/*
 * After the scan: merges the values of all workers, and gives each its text and its cells.
 * From then on FACET_TRACE is an id among the merged values.
 */
void traces_describe(struct scan *scan, const struct namer *namer, unsigned workers);

/* For the samples of a scan's one recording, as they are read again one by one. */
struct trace_printer;

struct trace_printer *trace_printer_create(struct scan *scan, const struct namer *namer,
					   unsigned workers);

/* Also records as damage each format that did not fit its samples. */
void trace_printer_destroy(struct trace_printer *printer);

/* The text holds until the worker's next call. */
const char *trace_printer_text(struct trace_printer *printer, const struct sample *sample,
			       unsigned worker);
