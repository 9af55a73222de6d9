#include "output/table/step_note.h"

#include "output/percent.h"

#define LEAST_ABORT_SHARE 0.1

/* Each item is added with a blank before it. */

static void add_kinds(struct text *out, u64 kinds, u16 elf_machine)
{
	for (; kinds; kinds &= kinds - 1)
		text_printf(out, " %s", branch_kind_name(__builtin_ctzll(kinds), elf_machine));
}

static void add_target(struct text *out, const struct branch_end *end, u16 elf_machine)
{
	const u64 directions = BIT(KIND_FORWARD) | BIT(KIND_BACKWARD);
	const double aborted = percent_of(end->sums.aborts, end->samples);

	add_kinds(out, end->sums.kinds & directions, elf_machine);
	add_kinds(out, end->sums.kinds & ~(directions | BIT(KIND_CONDITIONAL)), elf_machine);
	if (end->sums.predicted < end->samples)
		text_printf(out, " predicted:%.1f%%",
			    percent_of(end->sums.predicted, end->samples));
	if (aborted >= LEAST_ABORT_SHARE)
		text_printf(out, " abort:%.1f%%", aborted);
}

static void add_source(struct text *out, const struct branch_end *end)
{
	const struct branch_sums *sums = &end->sums;

	if (sums->cycles >= end->samples)
		text_printf(out, " cycles:%" PRIu64, sums->cycles / end->samples);
	if (sums->turns >= end->samples)
		text_printf(out, " iter:%" PRIu64 " avg_cycles:%" PRIu64,
			    sums->turns / end->samples, sums->turn_cycles / sums->turns);
}

void text_add_step_note(struct text *out, const struct step_note *note, u16 elf_machine)
{
	CLEANUP(text_deinit) struct text items = { 0 };

	if (note->as_target.samples)
		add_target(&items, &note->as_target, elf_machine);
	if (note->as_source.samples)
		add_source(&items, &note->as_source);
	if (!note->as_target.samples && !note->as_source.samples)
		text_add(&items, " calltrace");
	if (items.count)
		text_printf(out, " (%s)", text_string(&items) + 1);
}
