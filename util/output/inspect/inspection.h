/* Shows a recording itself, rather than a profile of it: its header, records or tasks. */
#pragma once

#include "output/writer.h"
#include "profile/scan/scan.h"

struct inspection_request {
	bool header, header_only, full_header;
	bool stats, tasks, maps;
	bool dump, input_order;
	bool thread_counts, raw_counts;
};

struct inspection_options {
	const struct inspection_request *request;
	bool quiet;
	bool keep_empty; /* also list the record types and events that do not occur */
	unsigned workers;
};

static inline bool inspection_lists_tasks(const struct inspection_request *request)
{
	return request->tasks || request->maps;
}

static inline bool inspection_shows_header(const struct inspection_request *request)
{
	return request->header || request->header_only || request->full_header;
}

static inline bool inspection_replaces_report(const struct inspection_request *request)
{
	return request->header_only || request->stats || request->dump ||
	       inspection_lists_tasks(request);
}

static inline bool inspection_is_requested(const struct inspection_request *request)
{
	return inspection_replaces_report(request) || inspection_shows_header(request) ||
	       request->thread_counts;
}

/* For a request that replaces the report. Reads the recording, unless the header is enough. */
void write_inspection(struct writer *writer, struct recording *recording,
		      const struct inspection_options *options);
