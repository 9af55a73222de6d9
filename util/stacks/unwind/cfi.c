#include "stacks/unwind/cfi.h"

#include "stacks/unwind/cfi_row.h"
#include "stacks/unwind/expression_decoder.h"

#include <dwarf.h>

/* No register is saved farther from the CFA. The difference of two offsets still fits an s32. */
#define OFFSET_LIMIT (INT32_MAX / 4)

/* A rule under construction. */
struct draft {
	struct arena *arena;
	struct saved_register saved[REGISTER_LIMIT];
	struct computed_register computed[REGISTER_LIMIT];
	struct unwind_rule *rule;
	bool swap;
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

static bool decode(const struct draft *draft, const struct cfi_cell *cell, enum expression_use use,
		   struct expression *expression)
{
	return expression_decode(cursor_over(cell->expression, cell->number, draft->swap), use,
				 draft->arena, expression);
}

static bool read_cfa(struct draft *draft, const struct cfi_row *row)
{
	if (row->cfa.how == RECOVER_IS_EXPRESSION)
		return decode(draft, &row->cfa, EXPRESSION_OF_CFA, &draft->rule->cfa_expression);
	draft->rule->cfa_register = row->cfa.number;
	draft->rule->cfa_offset = row->cfa_offset;
	return row->cfa.how == RECOVER_FROM_REGISTER && row->cfa.number < REGISTER_LIMIT;
}

/* The expression of one more computed register, for the caller to fill in. */
static struct expression *add_computed(struct draft *draft, unsigned number)
{
	struct computed_register *computed = &draft->computed[draft->rule->computed_count++];

	computed->number = number;
	return &computed->value;
}

static void add_operations(struct draft *draft, unsigned number, const struct operation *operations,
			   u32 count)
{
	*add_computed(draft, number) = (struct expression){
		arena_copy(draft->arena, operations, count * sizeof(*operations)), count
	};
}

static bool read_register(struct draft *draft, const struct cfi_cell *cell, unsigned number)
{
	const struct operation from_cfa[] = { { DW_OP_call_frame_cfa },
					      { DW_OP_plus_uconst, cell->number } };

	switch (cell->how) {
	case RECOVER_SAME:
		break;
	case RECOVER_NEVER:
		draft->rule->outermost |= number == draft->rule->return_register;
		break;
	case RECOVER_AT_OFFSET:
		add_saved(draft, number, (s32)cell->number);
		return (s64)cell->number >= -(s64)OFFSET_LIMIT && (s64)cell->number <= OFFSET_LIMIT;
	case RECOVER_IS_OFFSET:
		add_operations(draft, number, from_cfa, ARRAY_SIZE(from_cfa));
		break;
	case RECOVER_FROM_REGISTER:
		add_operations(draft, number, &(struct operation){ DW_OP_regx, cell->number }, 1);
		break;
	case RECOVER_AT_EXPRESSION:
		return decode(draft, cell, EXPRESSION_OF_ADDRESS, add_computed(draft, number));
	case RECOVER_IS_EXPRESSION:
		return decode(draft, cell, EXPRESSION_OF_VALUE, add_computed(draft, number));
	}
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

const struct unwind_rule *cfi_rule(const struct frame_entry *entry, u64 address,
				   const struct architecture *architecture, struct arena *arena)
{
	struct unwind_rule rule = { .return_register = entry->return_register,
				    .signal_frame = entry->signal_frame };
	struct draft draft = { .arena = arena, .rule = &rule, .swap = entry->own_program.swap };
	struct cfi_row row;

	if (entry->return_register >= architecture->register_count ||
	    !cfi_row_at(entry, address, &row) || !read_cfa(&draft, &row))
		return NULL;
	for (unsigned number = 0; number < architecture->register_count; number++)
		if (!read_register(&draft, &row.registers[number], number))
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

/* Go keeps a link register at the bottom of the frame. */
const struct unwind_rule *go_rule(u32 frame_size, const struct architecture *architecture,
				  struct arena *arena)
{
	const u32 pushed = architecture->has_link_register ? 0 : sizeof(u64);
	struct unwind_rule rule = {
		.cfa_register = architecture->sp,
		.cfa_offset = (u64)frame_size + pushed,
		.return_register = architecture->return_register,
	};
	struct draft draft = { .arena = arena, .rule = &rule };

	if (rule.cfa_offset)
		add_saved(&draft, rule.return_register, -(s32)(pushed ?: frame_size));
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
