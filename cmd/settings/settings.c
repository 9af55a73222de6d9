#include "settings.h"

/* More than a record can hold, so that no stack is cut unless the user asks. */
#define DEFAULT_MAX_DEPTH 8192
#define DEFAULT_ANNOTATED 5

void settings_init(struct settings *settings)
{
	*settings = (struct settings){
		.workers = workers_available(),
		.symbols.demangle = true,
		.graph = { .mode = GRAPH_ABSOLUTE, .threshold = 0.5 },
		.annotate.top = DEFAULT_ANNOTATED,
		.annotation.source = true,
		.default_sort = DEFAULT_SORT,
		.time_quantum = NANOSECONDS / 10,
		.inline_frames = true,
		.diff.options = { .confidence = 95, .least_share = 1 },
		.stacks.max_depth = DEFAULT_MAX_DEPTH,
	};
}

void settings_deinit(struct settings *settings)
{
	for (size_t role = 0; role < ROLE_COUNT; role++)
		vector_deinit(&settings->given[role]);
	vector_deinit(&settings->operands);
	vector_deinit(&settings->inputs);
	vector_deinit(&settings->annotation.paths.mappings);
	pool_deinit(&settings->strings);
	free(settings->symfs);
	pool_deinit(&settings->filters_given);
	sample_filter_deinit(&settings->sample_filter);
	row_filter_deinit(&settings->row_filter);
	pattern_deinit(&settings->parent);
	pattern_deinit(&settings->ignore_callees);
	vector_deinit(&settings->widths);
}
