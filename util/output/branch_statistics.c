#include "output/branch_statistics.h"

#include "output/percent.h"

static void add_share(struct text *out, const char *name, u64 count, u64 total)
{
	if (count)
		text_printf(out, "%8s: %5.1f%%\n", name, percent_of(count, total));
}

void text_add_branch_statistics(struct text *out, const struct scan *scan)
{
	const u16 elf_machine = scan->recordings.items[0]->input.header.elf_machine;
	struct branch_kinds kinds = { 0 };

	vector_for_each(part, &scan->parts)
		branch_kinds_add(&kinds, &(*part)->branch_kinds);
	if (!kinds.total)
		return;

	text_add(out, "\n#\n# Branch Statistics:\n#\n");
	add_share(out, "COND_FWD", kinds.forward, kinds.total);
	add_share(out, "COND_BWD", kinds.backward, kinds.total);
	add_share(out, "CROSS_4K", kinds.across_4k, kinds.total);
	add_share(out, "CROSS_2M", kinds.across_2m, kinds.total);
	for (unsigned type = 0; type < BRANCH_TYPES; type++)
		add_share(out, branch_type_name(type, elf_machine), kinds.by_type[type],
			  kinds.total);
}
