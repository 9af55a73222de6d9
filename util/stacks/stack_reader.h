/* From a sample to its stack, whichever way it was recorded. One reader for each worker. */
#pragma once

#include "stacks/branch_history.h"
#include "stacks/chain_finder.h"
#include "stacks/stack_table.h"

struct stack_reader;

/* Stacks go to `table`, which the caller owns. */
struct stack_reader *stack_reader_create(const struct stack_options *options,
					 struct unwind_tables *tables, struct locator *locator,
					 struct stack_table *table);
void stack_reader_destroy(struct stack_reader *reader);

/*
 * Adds the sample's callers to the table, and returns its innermost node, or NO_STACK. That node is
 * not added yet, since its place in the table is seldom in the processor's cache: read a batch of
 * samples first, then stack_table_add() them all.
 */
struct stack_node stack_reader_read(struct stack_reader *reader, const struct sample *sample,
				    const struct task *task);

/* With `with_branches`: those in the stack that was read last. */
const past_branches *stack_reader_branches(const struct stack_reader *reader);

struct sample_frame {
	u64 recorded; /* absolute, as reports print it */
	u32 id;	      /* among the frames of the table */
};

struct sample_frames {
	const struct stack_table *table;
	const struct sample_frame *items;
	size_t count;
};

/* The same stack as an array, innermost first. It holds until the next call. */
struct sample_frames stack_reader_frames(struct stack_reader *reader, const struct sample *sample,
					 const struct task *task);

const struct unwind_counts *stack_reader_counts(const struct stack_reader *reader);
