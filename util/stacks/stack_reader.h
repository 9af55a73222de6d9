/* From a sample to its stack, whichever way it was recorded. One reader for each worker. */
#pragma once

#include "machine/locator.h"
#include "stacks/stack_table.h"
#include "symbols/binary.h"

struct stack_options {
	u32 max_depth;	 /* the frames nearest the leaf are kept */
	bool stitch_lbr; /* needs the samples of a thread in order, through one reader */
};

/* Samples that were unwound from a copy of the stack. */
struct unwind_counts {
	u64 attempted;
	u64 cut_short; /* the copy ended before the stack did */
};

/* The unwind tables of all binaries, shared by the readers. */
struct unwind_tables;

struct unwind_tables *unwind_tables_create(struct binaries *binaries);
void unwind_tables_destroy(struct unwind_tables *tables);

struct stack_reader;

/* Stacks go to `table`, which the caller owns. */
struct stack_reader *stack_reader_create(const struct stack_options *options,
					 struct unwind_tables *tables, struct locator *locator,
					 struct stack_table *table);
void stack_reader_destroy(struct stack_reader *reader);

/* The node of the sample's innermost frame, or EMPTY_STACK. */
u32 stack_reader_read(struct stack_reader *reader, const struct sample *sample,
		      const struct task *task);

struct unwind_counts stack_reader_counts(const struct stack_reader *reader);
