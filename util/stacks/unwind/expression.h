/* The stack machine of DWARF expressions, as far as unwind tables may use it. */
#pragma once

#include "stacks/unwind/unwind_rule.h"

/* False if it is malformed, or needs something that the sample lacks. */
bool expression_evaluate(struct expression expression, const struct frame_registers *registers,
			 u64 cfa, struct stack_copy *stack, u64 *value);
