#include "stacks/unwind/cfi.h"

#include "base/memory.h"

#include <dwarf.h>

/* A rule under construction. */
struct draft {
	struct arena *arena;
	struct saved_register saved[REGISTER_LIMIT];
	struct computed_register computed[REGISTER_LIMIT];
	struct unwind_rule *rule;
};

static const struct unwind_rule *finish(const struct draft *draft)
{
	const size_t saved_size = draft->rule->saved_count * sizeof(*draft->saved);
	struct unwind_rule *rule = arena_alloc(draft->arena, sizeof(*rule) + saved_size);

	*rule = *draft->rule;
	memcpy(rule->saved, draft->saved, saved_size);
	if (rule->computed_count)
		rule->computed = arena_copy(draft->arena, draft->computed,
					    rule->computed_count * sizeof(*draft->computed));
	return rule;
}

static void add_saved(struct draft *draft, unsigned number, s32 offset)
{
	draft->saved[draft->rule->saved_count++] = (struct saved_register){ number, offset };
}

/* Jumps count bytes from their own end. One that hits no operation leads past the last. */
static size_t jump_target(const Dwarf_Op *ops, size_t count, const Dwarf_Op *jump)
{
	const Dwarf_Word jump_size = 3;
	size_t target = 0;

	while (target < count && ops[target].offset != jump->offset + jump_size + jump->number)
		target++;
	return target;
}

/* With `is_address`, the value is what lies at the address that libdw's operations yield. */
static struct expression copy_expression(struct arena *arena, const Dwarf_Op *ops, size_t count,
					 bool is_address)
{
	struct operation *copy = arena_array(arena, struct operation, count + 1);

	for (size_t i = 0; i < count; i++) {
		copy[i] = (struct operation){ ops[i].atom, ops[i].number, ops[i].number2 };
		if (ops[i].atom == DW_OP_skip || ops[i].atom == DW_OP_bra)
			copy[i].operand = jump_target(ops, count, &ops[i]);
	}
	copy[count].code = DW_OP_deref;
	return (struct expression){ copy, count + is_address };
}

static bool read_cfa(struct draft *draft, Dwarf_Frame *frame)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || !count)
		return false;
	if (count == 1 && ops->atom == DW_OP_bregx && ops->number < REGISTER_LIMIT) {
		draft->rule->cfa_register = ops->number;
		draft->rule->cfa_offset = ops->number2;
	} else {
		draft->rule->cfa_expression = copy_expression(draft->arena, ops, count, false);
	}
	return true;
}

static bool is_cfa_plus_offset(const Dwarf_Op *ops, size_t count, s32 *offset)
{
	if (ops[0].atom != DW_OP_call_frame_cfa)
		return false;
	*offset = count == 2 ? (s32)ops[1].number : 0;
	return count == 1 ||
	       (count == 2 && ops[1].atom == DW_OP_plus_uconst && *offset == (s64)ops[1].number);
}

static bool read_register(struct draft *draft, Dwarf_Frame *frame, unsigned number, bool is_sp)
{
	Dwarf_Op scratch[3], *ops;
	size_t count;
	s32 offset;

	if (dwarf_frame_register(frame, number, scratch, &ops, &count))
		return false;

	/* libdw calls an untouched rbx undefined, so believe that only of the return address. */
	if (!count) {
		draft->rule->outermost |= ops && number == draft->rule->return_register;
		return true;
	}

	const u8 last = ops[count - 1].atom;
	if (is_sp && count == 2 && ops[0].atom == DW_OP_call_frame_cfa && last == DW_OP_stack_value)
		return true;
	if (is_cfa_plus_offset(ops, count, &offset)) {
		add_saved(draft, number, offset);
		return true;
	}

	const bool is_address = last != DW_OP_stack_value && last != DW_OP_regx;
	draft->computed[draft->rule->computed_count++] = (struct computed_register){
		number,
		copy_expression(draft->arena, ops, count, is_address),
	};
	return true;
}

/*
 * A return address lies below its caller's stack. glibc's lazy resolver for AArch64 says otherwise,
 * because it leaves out what the PLT has pushed.
 */
static void raise_cfa_above_return_address(struct draft *draft, unsigned sp)
{
	struct unwind_rule *rule = draft->rule;
	s64 shortfall = 0;

	if (rule->signal_frame || rule->cfa_expression.count || rule->cfa_register != sp ||
	    rule->computed_count)
		return;
	for (unsigned i = 0; i < rule->saved_count; i++)
		if (draft->saved[i].number == rule->return_register)
			shortfall = MAX(0, draft->saved[i].offset + (s64)sizeof(u64));
	rule->cfa_offset += shortfall;
	for (unsigned i = 0; i < rule->saved_count; i++)
		draft->saved[i].offset -= shortfall;
}

const struct unwind_rule *cfi_rule(Dwarf_CFI *cfi, u64 address,
				   const struct architecture *architecture, struct arena *arena)
{
	CLEANUP(free_pointer) Dwarf_Frame *frame = NULL;
	struct unwind_rule rule = { 0 };
	struct draft draft = { .arena = arena, .rule = &rule };

	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame))
		return NULL;

	const int return_register = dwarf_frame_info(frame, NULL, NULL, &rule.signal_frame);
	if (return_register < 0 || return_register >= architecture->register_count ||
	    !read_cfa(&draft, frame))
		return NULL;

	rule.return_register = return_register;
	for (unsigned number = 0; number < architecture->register_count; number++)
		if (!read_register(&draft, frame, number, number == architecture->sp))
			return NULL;
	raise_cfa_above_return_address(&draft, architecture->sp);
	return finish(&draft);
}

const struct unwind_rule *plt_rule(struct code code, const struct architecture *architecture,
				   struct arena *arena)
{
	struct unwind_rule rule = {
		.cfa_register = architecture->sp,
		.cfa_offset = architecture->plt_frame_size(code),
		.return_register = architecture->return_register,
	};
	struct draft draft = { .arena = arena, .rule = &rule };

	if (!architecture->has_link_register)
		add_saved(&draft, rule.return_register, -(s32)sizeof(u64));
	return finish(&draft);
}

const struct unwind_rule *signal_return_rule(const struct architecture *architecture,
					     struct arena *arena)
{
	struct unwind_rule rule = {
		.cfa_register = architecture->sp,
		.return_register = architecture->pc,
		.signal_frame = true,
	};
	struct draft draft = { .arena = arena, .rule = &rule };

	for (unsigned number = 0; number < architecture->register_count; number++)
		add_saved(&draft, number, architecture->signal_context_offset(number));
	return finish(&draft);
}
