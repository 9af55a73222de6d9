/* One step of unwinding: from the registers of a frame to those of its caller. */
#pragma once

#include "stacks/unwind/architecture.h"

struct unwind_state {
	const struct architecture *architecture;
	struct stack_copy stack;
	struct frame_registers registers;
	u64 floor;	  /* the stack pointer or, where that is unknown, the least it can be */
	bool interrupted; /* pc is the next instruction to run, and no return address */
};

/*
 * Both leave the caller's pc in its register, and return false if it cannot be found. They fail
 * rather than move down the stack or stay in place twice, so every walk ends.
 */
bool step_by_rule(struct unwind_state *state, const struct unwind_rule *rule);
bool step_by_frame_pointer(struct unwind_state *state);
