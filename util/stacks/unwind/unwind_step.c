#include "stacks/unwind/unwind_step.h"

#include "stacks/unwind/expression.h"

#include <dwarf.h>

/* With sp lost in code without tables, the frame pointer still shows where this frame saved it. */
static bool cfa_from_frame_record(const struct unwind_state *state, const struct unwind_rule *rule,
				  u64 *cfa)
{
	const unsigned fp = state->architecture->fp;

	if (rule->cfa_register != state->architecture->sp || !register_known(&state->registers, fp))
		return false;
	for (unsigned i = 0; i < rule->saved_count; i++) {
		if (rule->saved[i].number == fp) {
			*cfa = state->registers.values[fp] - rule->saved[i].offset;
			return true;
		}
	}
	return false;
}

static bool find_cfa(struct unwind_state *state, const struct unwind_rule *rule, u64 *cfa)
{
	if (unlikely(rule->cfa_expression.count))
		return expression_evaluate(rule->cfa_expression, &state->registers, 0,
					   &state->stack, cfa);
	if (unlikely(!register_known(&state->registers, rule->cfa_register)))
		return cfa_from_frame_record(state, rule, cfa);
	*cfa = state->registers.values[rule->cfa_register] + rule->cfa_offset;
	return true;
}

/*
 * In a realigned frame gcc places saved registers relative to the frame pointer, and goes on saying
 * so once the epilogue has popped them. The frame pointer then no longer points into the frame.
 */
static bool was_popped(const struct unwind_state *state, const struct frame_registers *callee,
		       struct expression value, u64 cfa)
{
	const unsigned fp = state->architecture->fp;

	return value.count >= 2 && value.operations[value.count - 1].code == DW_OP_deref &&
	       value.operations[value.count - 2].code == DW_OP_breg0 + fp &&
	       register_known(callee, fp) &&
	       (callee->values[fp] < state->floor || callee->values[fp] >= cfa);
}

static NOINLINE void restore_computed(struct unwind_state *state, const struct unwind_rule *rule,
				      u64 cfa)
{
	const struct frame_registers callee = state->registers;

	register_set(&state->registers, state->architecture->sp, cfa);
	for (unsigned i = 0; i < rule->computed_count; i++) {
		const struct computed_register *computed = &rule->computed[i];
		u64 value;

		if (was_popped(state, &callee, computed->value, cfa))
			continue;
		if (expression_evaluate(computed->value, &callee, cfa, &state->stack, &value))
			register_set(&state->registers, computed->number, value);
		else
			state->registers.known &= ~BIT(computed->number);
	}
}

static void restore_saved(struct unwind_state *state, const struct unwind_rule *rule, u64 cfa)
{
	for (unsigned i = 0; i < rule->saved_count; i++) {
		const struct saved_register saved = rule->saved[i];
		u64 value;

		/* Compilers do not say when an epilogue has popped a register: it has its value. */
		if (cfa + saved.offset < state->floor)
			continue;
		if (stack_copy_read(&state->stack, cfa + saved.offset, &value))
			register_set(&state->registers, saved.number, value);
		else
			state->registers.known &= ~BIT(saved.number);
	}
}

bool step_by_rule(struct unwind_state *state, const struct unwind_rule *rule)
{
	const struct architecture *architecture = state->architecture;
	struct frame_registers *registers = &state->registers;
	u64 cfa;

	if (!find_cfa(state, rule, &cfa))
		return false;

	registers->known &= ~BIT(architecture->pc);
	if (unlikely(rule->computed_count))
		restore_computed(state, rule, cfa);
	else
		register_set(registers, architecture->sp, cfa);
	restore_saved(state, rule, cfa);
	if (!register_known(registers, rule->return_register) ||
	    !register_known(registers, architecture->sp))
		return false;

	const u64 sp = registers->values[architecture->sp];
	const u64 pc = registers->values[rule->return_register];

	if (unlikely(sp <= state->floor)) {
		if (rule->signal_frame) {
			/* The handler ran on a stack of its own; the other one was not copied. */
			registers->known = 0;
			state->stack.size = 0;
		} else if (sp < state->floor || !state->interrupted) {
			return false;
		}
	}
	/* The call has overwritten what the caller had in the link register. */
	registers->known &= ~BIT(rule->return_register);
	register_set(registers, architecture->pc, pc);
	state->floor = sp;
	state->interrupted = rule->signal_frame;
	return true;
}

bool step_by_frame_pointer(struct unwind_state *state)
{
	const struct architecture *architecture = state->architecture;
	struct frame_registers *registers = &state->registers;
	const u64 record = registers->values[architecture->fp];
	u64 caller_fp, pc;

	if (!register_known(registers, architecture->fp) || record < state->floor ||
	    record % sizeof(u64) || !stack_copy_read(&state->stack, record, &caller_fp) ||
	    !stack_copy_read(&state->stack, record + sizeof(u64), &pc))
		return false;

	state->floor = record + 2 * sizeof(u64);
	state->interrupted = false;
	registers->known = 0;
	register_set(registers, architecture->fp, caller_fp);
	register_set(registers, architecture->pc, pc);
	if (!architecture->has_link_register)
		register_set(registers, architecture->sp, state->floor);
	return true;
}
