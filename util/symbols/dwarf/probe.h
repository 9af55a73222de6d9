/* An address on its way through the debug information of one unit. */
#pragma once

#include "base/vector.h"

/* A call that was inlined. */
struct inlined_call {
	const struct inlined_call *outer; /* NULL if the caller is a real function */
	const char *function;		  /* the callee; NULL if unknown */
	u32 file, line;			  /* where it is called */
};

struct probe {
	u64 address; /* as the ELF file has it */
	const struct inlined_call *innermost;
	u32 file, line;
	bool in_function;
	bool has_line;
};

/* In ascending order of address, without repeats. */
struct probes {
	struct probe *items;
	size_t count;
};

/* The first probe at or above the address, or the end. */
static inline struct probe *probes_from(struct probes probes, u64 address)
{
	return probes.items + partition_point(probes.count, i, probes.items[i].address < address);
}

static inline struct probe *probes_end(struct probes probes)
{
	return probes.items + probes.count;
}
