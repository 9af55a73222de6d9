#include "stacks/unwind/expression.h"

#include <dwarf.h>

#define DEPTH_LIMIT 32
#define STEP_LIMIT 1000 /* expressions can loop */

struct evaluation {
	const struct frame_registers *registers;
	struct stack_copy *stack;
	u64 cfa;
	u64 values[DEPTH_LIMIT];
	unsigned depth;
	bool failed;
};

static void push(struct evaluation *state, u64 value)
{
	if (state->depth < DEPTH_LIMIT)
		state->values[state->depth++] = value;
	else
		state->failed = true;
}

static u64 fail(struct evaluation *state)
{
	state->failed = true;
	return 0;
}

static u64 peek(struct evaluation *state, u64 below_top)
{
	return below_top < state->depth ? state->values[state->depth - 1 - below_top] : fail(state);
}

static u64 pop(struct evaluation *state)
{
	return state->depth ? state->values[--state->depth] : fail(state);
}

/* Moves the top value down, below the `count` - 1 that follow it. */
static void rotate(struct evaluation *state, unsigned count)
{
	const u64 top = peek(state, 0);

	if (state->depth < count) {
		fail(state);
		return;
	}

	u64 *lowest = &state->values[state->depth - count];
	memmove(lowest + 1, lowest, (count - 1) * sizeof(*lowest));
	*lowest = top;
}

static u64 read_register(struct evaluation *state, u64 number)
{
	return register_known(state->registers, number) ? state->registers->values[number]
							: fail(state);
}

/* Both architectures are little-endian, so a short read is the low part of a long one. */
static u64 read_memory(struct evaluation *state, u64 address, u64 size)
{
	u64 value;

	if (state->failed || !stack_copy_read(state->stack, address, &value))
		return fail(state);
	return size < sizeof(value) ? value & (BIT(8 * size) - 1) : value;
}

static u64 combine(struct evaluation *state, u8 code)
{
	const u64 b = pop(state);
	const u64 a = pop(state);

	switch (code) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		return !b ? fail(state) : (s64)b == -1 ? -a : (u64)((s64)a / (s64)b);
	case DW_OP_mod:
		return b ? a % b : fail(state);
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (s64)a >> MIN(b, 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return (s64)a < (s64)b;
	case DW_OP_le:
		return (s64)a <= (s64)b;
	case DW_OP_gt:
		return (s64)a > (s64)b;
	case DW_OP_ge:
		return (s64)a >= (s64)b;
	default:
		return fail(state);
	}
}

/* Takes the operation's arguments off the stack, and returns what it puts there. */
static u64 compute(struct evaluation *state, const struct operation *operation)
{
	switch (operation->code) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return operation->code - DW_OP_lit0;
	case DW_OP_const1u ... DW_OP_consts:
		return operation->operand;
	case DW_OP_breg0 ... DW_OP_breg31:
		return read_register(state, operation->code - DW_OP_breg0) + operation->operand;
	case DW_OP_bregx:
		return read_register(state, operation->operand) + operation->operand2;
	case DW_OP_regx:
		return read_register(state, operation->operand);
	case DW_OP_call_frame_cfa:
		return state->cfa;
	case DW_OP_dup:
		return peek(state, 0);
	case DW_OP_over:
		return peek(state, 1);
	case DW_OP_pick:
		return peek(state, operation->operand);
	case DW_OP_deref:
		return read_memory(state, pop(state), sizeof(u64));
	case DW_OP_deref_size:
		return read_memory(state, pop(state), operation->operand);
	case DW_OP_plus_uconst:
		return pop(state) + operation->operand;
	case DW_OP_neg:
		return -pop(state);
	case DW_OP_not:
		return ~pop(state);
	case DW_OP_abs: {
		const u64 value = pop(state);

		return (s64)value < 0 ? -value : value;
	}
	default:
		return combine(state, operation->code);
	}
}

/* Returns the index of the next operation, which is `next` unless this one jumps. */
static u64 execute(struct evaluation *state, const struct operation *operation, u64 next)
{
	switch (operation->code) {
	case DW_OP_skip:
		return operation->operand;
	case DW_OP_bra:
		return pop(state) ? operation->operand : next;
	case DW_OP_drop:
		pop(state);
		break;
	case DW_OP_swap:
		rotate(state, 2);
		break;
	case DW_OP_rot:
		rotate(state, 3);
		break;
	case DW_OP_nop:
	case DW_OP_stack_value:
		break;
	default:
		push(state, compute(state, operation));
	}
	return next;
}

bool expression_evaluate(struct expression expression, const struct frame_registers *registers,
			 u64 cfa, struct stack_copy *stack, u64 *value)
{
	struct evaluation state = { .registers = registers, .stack = stack, .cfa = cfa };

	for (u64 at = 0, steps = 0; at < expression.count && !state.failed; steps++) {
		if (steps == STEP_LIMIT)
			return false;
		at = execute(&state, &expression.operations[at], at + 1);
	}
	*value = pop(&state);
	return !state.failed;
}
