/* Call stacks from Intel's last branch records, a ring of the calls that have not yet returned. */
#pragma once

#include "session/format/sample.h"

struct lbr_thread {
	VECTOR(struct branch) calls; /* of its last sample, newest first, stitched ones included */
	size_t recorded;	     /* how many of them that sample held itself */
	u64 hardware_index;
};

/* All zeros is ready for use. */
struct lbr_stacks {
	u32 ring_size; /* 0: do not stitch */
	VECTOR(struct lbr_thread) threads;
	u64_vector call_sites;
};

/*
 * The addresses of the pending calls, innermost first; valid until the next call. Calls that the
 * ring has overwritten are taken from the thread's previous sample, if the two overlap.
 */
struct words lbr_call_sites(struct lbr_stacks *stacks, u32 thread, const struct branches *branches);

void lbr_stacks_deinit(struct lbr_stacks *stacks);
