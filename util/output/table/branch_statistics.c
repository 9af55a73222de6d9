#include "output/table/branch_statistics.h"

#include "output/percent.h"

void text_add_branch_statistics(struct text *out, const struct scan *scan)
{
	const u16 elf_machine = scan_elf_machine(scan);
	u64 counts[BRANCH_KINDS] = { 0 }, total = 0;

	vector_for_each(part, &scan->parts)
		for (unsigned kind = 0; kind < BRANCH_KINDS; kind++)
			counts[kind] += (*part)->branch_kinds.counts[kind];
	for (unsigned type = 0; type < BRANCH_TYPES; type++)
		total += counts[type];
	if (!total)
		return;

	text_add(out, "\n#\n# Branch Statistics:\n#\n");
	for (unsigned i = 0; i < BRANCH_KINDS; i++) {
		const enum branch_kind kind = (BRANCH_TYPES + i) % BRANCH_KINDS; /* types last */

		if (counts[kind])
			text_printf(out, "%8s: %5.1f%%\n", branch_kind_name(kind, elf_machine),
				    percent_of(counts[kind], total));
	}
}
