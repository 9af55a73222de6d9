/* The options that count branches or memory accesses in place of samples. */
#include "option.h"

static struct error *parse_branch_history(void *target, const char *text)
{
	struct settings *settings = target;

	settings->branch_history = settings->stacks.with_branches = text;
	settings->step_key = text ? STEP_ADDRESS : STEP_FUNCTION;
	return NULL;
}

const struct option_group mode_options = {
	"Branches and memory",
	(const struct option_spec[]){
		{ "branch-stack", 'b', NULL, "count branches (default if recorded with -b)",
		  parse_choice, SETTING(branch_stack) },
		{ "branch-history", 0, NULL,
		  "show the branches that led to each sample as its graph", parse_branch_history,
		  WHOLE_SETTINGS },
		{ "total-cycles", 0, NULL, "rank basic blocks by the cycles that they took",
		  parse_bool, SETTING(total_cycles) },
		{ "mem-mode", 0, NULL, "weigh memory accesses, as `perf mem report` does",
		  parse_bool, SETTING(mem_mode) },
		{ 0 },
	},
	ROLE_TABLE,
};
