#include "modes.h"

#include "option.h"

#include <elf.h>

#define BRANCH_SORT "comm,dso_from,symbol_from,symbol_to,cycles"
#define MEMORY_SORT                                                                                \
	"local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked,blocked,local_ins_lat"

const struct option_group mode_options = {
	"Branches and memory",
	(const struct option_spec[]){
		{ "branch-stack", 'b', NULL, "count branches (default if recorded with -b)",
		  parse_choice, SETTING(branch_stack) },
		{ "mem-mode", 0, NULL, "weigh memory accesses, as `perf mem report` does",
		  parse_bool, SETTING(mem_mode) },
		{ 0 },
	},
};

/* With `--call-graph lbr`, branches only stand in for stacks. */
static bool samples_plain_branches(const struct header *header)
{
	vector_for_each(event, &header->events.all)
		if (event_samples(*event, SAMPLE_BRANCH_STACK) &&
		    !((*event)->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK))
			return true;
	return false;
}

/* A file says so in a feature, which a pipe leaves out. */
static bool is_about_branches(const struct header *header)
{
	if (header_samples(header, SAMPLE_STACK_USER))
		return false;
	if (header->is_pipe)
		return samples_plain_branches(header);
	return header->features[FEATURE_BRANCH_STACK].present &&
	       header_samples(header, SAMPLE_BRANCH_STACK);
}

static bool all_about_branches(const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings)
		if (!is_about_branches(&(*recording)->input.header))
			return false;
	return true;
}

static bool has_third_weight(u16 elf_machine)
{
	return elf_machine == EM_X86_64 || elf_machine == EM_386 || elf_machine == EM_PPC64 ||
	       elf_machine == EM_PPC;
}

static struct error *choose_memory_mode(struct column_request *request,
					const struct settings *settings, const struct scan *scan)
{
	if (settings->branch_stack == CHOICE_YES)
		return error_new("--mem-mode and --branch-stack exclude each other");
	if (!scan_samples(scan, SAMPLE_DATA_SRC))
		return error_new(
			"--mem-mode: the recording has no memory accesses; record with -d -W, or with `perf mem record`");
	request->unit = UNIT_ACCESS;
	request->default_sort = has_third_weight(request->elf_machine) ? MEMORY_SORT
					",local_p_stage_cyc"
								       : MEMORY_SORT;
	return NULL;
}

struct error *choose_mode(struct column_request *request, const struct settings *settings,
			  const struct scan *scan)
{
	request->elf_machine = scan->recordings.items[0]->input.header.elf_machine;
	if (settings->mem_mode)
		return choose_memory_mode(request, settings, scan);
	if (!chosen(settings->branch_stack, all_about_branches(scan)))
		return NULL;
	if (!scan_samples(scan, SAMPLE_BRANCH_STACK))
		return error_new("the recording has no branch stacks; record with -b or -j any");
	request->unit = UNIT_BRANCH;
	request->default_sort = BRANCH_SORT;
	return NULL;
}
