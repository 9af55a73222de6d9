/* How to get from a frame to its caller's, as plain data. Registers have their DWARF numbers. */
#pragma once

#include "base/cursor.h"

/* Enough for AArch64: x0 to x30, sp and pc. */
#define REGISTER_LIMIT 33

struct frame_registers {
	u64 known; /* a bit for each value */
	u64 values[REGISTER_LIMIT];
};

static inline bool register_known(const struct frame_registers *registers, u64 number)
{
	return number < REGISTER_LIMIT && registers->known & BIT(number);
}

static inline void register_set(struct frame_registers *registers, unsigned number, u64 value)
{
	registers->values[number] = value;
	registers->known |= BIT(number);
}

/* The top of a thread's stack, as a sample holds it. */
struct stack_copy {
	const u8 *bytes;
	u64 start;
	size_t size;
	bool swap;
	bool overrun; /* a read has failed that a longer copy would have served */
};

/* Anything farther from the stack pointer is taken to be on another stack, or on none. */
#define STACK_SIZE_LIMIT (8 * MiB)

static inline bool stack_copy_read(struct stack_copy *stack, u64 address, u64 *value)
{
	const u64 offset = address - stack->start;

	if (unlikely(offset >= stack->size || stack->size - offset < sizeof(u64))) {
		stack->overrun |= offset < STACK_SIZE_LIMIT;
		return false;
	}
	*value = load_u64(stack->bytes + offset, stack->swap);
	return true;
}

struct operation {
	u8 code;     /* DW_OP_* */
	u64 operand; /* for a jump, the index of the operation that it leads to */
	u64 operand2;
};

/* A DWARF expression that yields a value. */
struct expression {
	const struct operation *operations;
	u32 count;
};

struct saved_register {
	u32 number;
	s32 offset; /* from the CFA */
};

struct computed_register {
	u32 number;
	struct expression value;
};

/* Registers that a rule does not mention keep their values; the stack pointer becomes the CFA. */
struct unwind_rule {
	/* The canonical frame address is an expression or, without one, register + offset. */
	struct expression cfa_expression;
	u64 cfa_offset; /* modulo 2^64 */
	u8 cfa_register;

	u8 return_register;
	bool outermost;	   /* there is no caller */
	bool signal_frame; /* the caller was interrupted, and made no call */
	u8 computed_count;
	u8 saved_count;
	const struct computed_register *computed;
	struct saved_register saved[];
};
