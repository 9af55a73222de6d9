/* From the bytes of a DWARF expression to operations that are ready to evaluate. */
#pragma once

#include "base/arena.h"
#include "stacks/unwind/unwind_rule.h"

enum expression_use {
	EXPRESSION_OF_CFA,
	/* These two start with the CFA on the stack. */
	EXPRESSION_OF_ADDRESS, /* the result is what lies there */
	EXPRESSION_OF_VALUE,
};

/* Fails if it is damaged or too long. What cannot be evaluated is left to fail then. */
bool expression_decode(struct cursor bytes, enum expression_use use, struct arena *arena,
		       struct expression *expression);
