#include "modes.h"

#include "settings/format.h"

#include <elf.h>

#define BRANCH_SORT "comm,dso_from,symbol_from,symbol_to,cycles"
#define HISTORY_SORT                                                                               \
	"srcline,symbol,dso,callchain_branch_predicted,callchain_branch_abort,callchain_branch_cycles"
#define MEMORY_SORT                                                                                \
	"local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked,blocked,local_ins_lat"

/* With `--call-graph lbr`, branches only stand in for stacks. */
static bool samples_plain_branches(const struct header *header)
{
	vector_for_each(event, &header->events.all)
		if (event_has_fields(*event, SAMPLE_BRANCH_STACK) &&
		    !((*event)->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK))
			return true;
	return false;
}

/* A file says so in a feature, which a pipe leaves out. */
static bool is_about_branches(const struct header *header)
{
	if (header_has_fields(header, SAMPLE_STACK_USER))
		return false;
	if (header->is_pipe || header->has_lost_features)
		return samples_plain_branches(header);
	return header->features[FEATURE_BRANCH_STACK].present &&
	       header_has_fields(header, SAMPLE_BRANCH_STACK);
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
	if (settings->branch_stack == CHOICE_YES || settings->total_cycles)
		return error_new("--mem-mode cannot be combined with a report of branches");
	if (!scan_has_fields(scan, SAMPLE_DATA_SRC))
		return error_new(
			"--mem-mode: the recording has no memory accesses; record with -d -W, or with `perf mem record`");
	request->unit = UNIT_ACCESS;
	request->default_sort = has_third_weight(request->elf_machine) ? MEMORY_SORT
					",local_p_stage_cyc"
								       : MEMORY_SORT;
	return NULL;
}

static struct error *check_total_cycles(const struct settings *settings)
{
	const struct column_request *columns = &settings->columns;

	if (settings->branch_stack == CHOICE_NO)
		return error_new("--total-cycles cannot be combined with --no-branch-stack");
	if (columns->sort || columns->fields || settings->hierarchy ||
	    format_of(settings) != FORMAT_TEXT)
		return error_new(
			"--total-cycles has a table of its own, which takes no --sort, --fields, --hierarchy or --format");
	if (columns->samples || columns->period || columns->cpu_utilization ||
	    settings->widths.count || settings->group == CHOICE_YES)
		return error_new(
			"--total-cycles has columns of its own, which take no -n, -w, --group, --show-total-period or --show-cpu-utilization");
	return NULL;
}

static struct error *check_for_branches(const struct scan *scan)
{
	return scan_has_fields(scan, SAMPLE_BRANCH_STACK)
		       ? NULL
		       : error_new("the recording has no branch stacks; record with -b or -j any");
}

static struct error *choose_history(struct column_request *request, const struct settings *settings,
				    const struct scan *scan)
{
	if (settings->total_cycles)
		return error_new("--total-cycles has no graphs to show branches in");
	if (settings->branch_history)
		request->default_sort = HISTORY_SORT;
	return check_for_branches(scan);
}

struct error *choose_mode(struct column_request *request, const struct settings *settings,
			  const struct scan *scan)
{
	request->elf_machine = scan_elf_machine(scan);
	if (settings->stacks.with_branches)
		TRY(choose_history(request, settings, scan));
	if (settings->mem_mode)
		return choose_memory_mode(request, settings, scan);
	if (settings->total_cycles)
		TRY(check_total_cycles(settings));
	if (settings->stacks.with_branches ||
	    !chosen(settings->branch_stack, settings->total_cycles || all_about_branches(scan)))
		return NULL;
	TRY(check_for_branches(scan));
	request->unit = UNIT_BRANCH;
	request->default_sort = settings->total_cycles ? field_overhead.name : BRANCH_SORT;
	return NULL;
}
