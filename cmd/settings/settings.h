/* Everything that the user can set. Options fill it in; each stage gets the part that it needs. */
#pragma once

#include "base/pattern.h"
#include "output/annotate/annotation_output.h"
#include "output/inspect/inspection.h"
#include "output/script/script.h"
#include "output/table/page.h"
#include "profile/diff/comparison.h"

#define DEFAULT_SORT "comm,dso,symbol"

enum choice {
	CHOICE_AUTO,
	CHOICE_YES,
	CHOICE_NO,
};

enum format {
	FORMAT_UNSET,
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_FOLDED,
	FORMAT_PPROF,
	FORMAT_HTML,
	FORMAT_MARKDOWN,
};

/* The parser notes in the settings when an option with a role is given. */
enum option_role {
	ROLE_NONE,
	ROLE_FILTER,	 /* it changes the costs, so a saved report has to name it */
	ROLE_ANNOTATION, /* it has no effect on a printed table */
	ROLE_LAYOUT,	 /* it shapes printed text, and nothing else */
	ROLE_GRAPH,	 /* it shapes call graphs, printed or browsed */
	ROLE_RANKING,	 /* it chooses among the hottest functions */
	ROLE_TABLE,	 /* it has no effect where samples are not counted into rows */
	ROLE_COUNT,
};

struct annotate_request {
	const char *symbol;
	u32 top;
	bool json;
};

struct diff_settings {
	struct comparison_options options;
	bool has_sides;
	size_t old_count; /* of the operands */
};

struct settings {
	bool help, version;
	bool quiet, verbose, timing;
	unsigned workers;
	struct pool strings; /* owns the values that are not in argv */

	string_vector given[ROLE_COUNT]; /* the names of the options with each role */
	string_vector operands;		 /* the arguments that are not options */
	string_vector inputs;
	bool force;
	struct symbol_options symbols;
	char *symfs; /* owns symbols.symfs */
	bool full_source_paths;
	bool unnamed_given; /* as an option */

	struct sample_filter sample_filter;
	const char *time_slices;
	struct row_filter row_filter;
	bool hide_unresolved;
	bool relative;

	struct inspection_request inspect;
	bool raw_trace;
	bool trace_by_default; /* for recordings of nothing but tracepoints */

	struct column_request columns;
	const char *default_sort; /* of a plain report */
	enum choice group;
	bool splits_groups; /* where `group` is automatic: give recorded members a table each */
	u32 sort_member;
	bool keep_empty;
	bool hierarchy;
	bool latency;
	bool latency_by_default; /* as a further column, for recordings with switches */
	u64 time_quantum;	 /* in nanoseconds */
	bool nanoseconds;
	enum choice branch_stack;
	bool mem_mode, total_cycles, branch_history;
	bool no_itrace;

	enum choice children;
	struct graph_style graph;
	bool graph_requested;
	enum choice callers_first;
	enum step_key step_key;
	bool inline_frames;
	struct stack_options stacks;
	struct pattern parent, ignore_callees;

	bool browser;
	struct annotate_request annotate;
	struct annotation_options annotation;
	struct annotation_style annotation_style;

	struct diff_settings diff;

	const char *output;
	enum format format;
	const char *event;
	enum kept_stacks keeps_stacks;
	bool measures_noise;
	struct pool filters_given; /* as options, such as `--comms=sh` */

	struct script_style script;

	enum choice colour;
	const char *separator;
	u64_vector widths;
	double percent_limit;
	bool limit_given; /* as an option, and not only in the configuration */
};

/* With the defaults. */
void settings_init(struct settings *settings);
void settings_deinit(struct settings *settings);

/* The name of an option with this role that is in force, or NULL. */
static inline const char *option_given(const struct settings *settings, enum option_role role)
{
	return settings->given[role].count ? settings->given[role].items[0] : NULL;
}

static inline bool chosen(enum choice choice, bool automatic)
{
	return choice == CHOICE_AUTO ? automatic : choice == CHOICE_YES;
}
