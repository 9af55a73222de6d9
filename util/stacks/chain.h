/*
 * The addresses of one stack, innermost first, whichever way they were found. They stay where they
 * are, in the record or in the unwinder, and the chain only says how to read each stretch of them.
 */
#pragma once

#include "machine/locator.h"

struct chain_run {
	const unaligned_u64 *addresses;
	const struct maps *maps;
	u32 count;
	u8 mode; /* enum cpu_mode */
	/* Each address follows a call. In the kernel, its callee is the word before it. */
	bool returns;
};

typedef VECTOR(struct chain_run) chain_runs;

static inline void chain_add(chain_runs *chain, struct chain_run run)
{
	if (run.count)
		vector_push(chain, run);
}

/* Appends a chain as the kernel wrote it. An unknown context mark ends it. */
void chain_add_recorded(chain_runs *chain, struct words words);

/* The position of the first run in user mode, or the number of runs. */
size_t chain_user_start(const chain_runs *chain);

/* Keeps the innermost `depth` addresses. */
void chain_limit(chain_runs *chain, u32 depth);
