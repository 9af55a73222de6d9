/* The notes on stacks that lack some of their callers: how many, why, and what would mend it. */
#include "notes.h"

#include "output/percent.h"

/* Below this percentage, cut stacks change no conclusion. */
#define NOTABLE_CUT_SHARE 1.0
#define LARGE_STACK_COPY 60000 /* a record has room for little more */

static void note_cut_stacks(const struct unwind_counts *counts, struct pool *notes)
{
	const double share = percent_of(counts->cut_short, counts->attempted);

	if (share >= NOTABLE_CUT_SHARE)
		pool_printf(notes,
			    "%.1f%% of stacks are deeper than the %" PRIu64
			    " bytes that were copied, and lack their outer callers; %s",
			    share, counts->copy_size,
			    counts->copy_size < LARGE_STACK_COPY
				    ? "record with --call-graph dwarf,65528"
				    : "build with -fno-omit-frame-pointer and record with -g");
}

static void note_stacks(u64 count, u64 attempted, const char *predicate, struct pool *notes)
{
	const double share = percent_of(count, attempted);

	if (share >= NOTABLE_CUT_SHARE)
		pool_printf(notes, "%.1f%% of stacks %s", share, predicate);
}

static void note_missing_rules(const struct scan *scan, const struct unwind_counts *counts,
			       struct pool *notes)
{
	struct int_pair most = { DSO_UNMAPPED_ID, 0 };

	vector_for_each(dso, &counts->no_rule_by_dso.pairs)
		if (dso->value > most.value || (dso->value == most.value && dso->key < most.key))
			most = *dso;

	AUTO_FREE char *predicate = xasprintf(
		"end early, most often in %s, where the file or usable unwind tables are missing; "
		"supply the file with --symfs, or build it with -fasynchronous-unwind-tables; "
		"generated code needs frame pointers",
		scan->dsos.all.items[most.key]->path);
	note_stacks(counts->no_rule, counts->attempted, predicate, notes);
}

static void note_unwinding(const struct scan *scan, struct pool *notes)
{
	CLEANUP(unwind_counts_deinit) struct unwind_counts counts = { 0 };

	vector_for_each(part, &scan->parts)
		unwind_counts_add(&counts, &(*part)->unwinding);
	note_cut_stacks(&counts, notes);
	note_stacks(
		counts.no_copy, counts.attempted,
		"end early, since the kernel stopped copying at a page that was not in use, as in a large local buffer; "
		"build with -fno-omit-frame-pointer and record with -g",
		notes);
	note_missing_rules(scan, &counts, notes);
	note_stacks(counts.broken, counts.attempted,
		    "end early, at something that is no frame; hand-written code may have "
		    "wrong unwind tables, or the program may switch stacks",
		    notes);
	note_stacks(counts.unsupported, counts.attempted,
		    "lack their callers, since only x86-64 and AArch64 code is "
		    "unwound; build with -fno-omit-frame-pointer and record with -g",
		    notes);
}

static void note_unlike_stacks(const struct scan *scan, const struct recording *recording,
			       struct pool *notes)
{
	if (!(scan->layout.present & BIT(FACET_STACK)))
		return;
	vector_for_each(event, &recording->input.header.events.all) {
		const u32 index = (*event)->index;
		const char *own = event_stack_method(*event);
		const char *first =
			scan->stack_methods.items[recording->merged_events.items[index]];

		if (sample_counts_of(&recording->samples, index) && !string_equal(own, first))
			pool_printf(
				notes,
				"the stacks of '%s' are %s in %s, but %s in an earlier input, so callers lack part of their cost",
				(*event)->name, own, input_name(&recording->input), first);
	}
}

void note_incomplete_stacks(const struct scan *scan, struct pool *notes)
{
	vector_for_each(recording, &scan->recordings)
		note_unlike_stacks(scan, *recording, notes);
	note_unwinding(scan, notes);
}
