/* The report as `perf report --stdio` lays it out. */
#pragma once

#include "output/table/graph.h"
#include "output/table/grid.h"
#include "output/writer.h"

#define HEADER_HINT                                                                                \
	"# To display the perf.data header info, please use --header/--header-only options.\n#\n"

struct page_style {
	struct grid_style grid;
	struct graph_style graph;
	double percent_limit;
	const char *time_slices;     /* as the user gave them, or NULL */
	bool marks_reference_graphs; /* in the heading of an event without stacks of its own */
	bool hierarchy;
	bool follows_header; /* so there is no need to tell how to get it */
	bool quiet;
};

void write_page(struct writer *writer, const struct profile *profile,
		const struct page_style *style);

/* Such as `cycles`, or `anon group { a, b }`. */
void text_add_table_name(struct text *out, const struct profile *profile,
			 const struct table *table);
