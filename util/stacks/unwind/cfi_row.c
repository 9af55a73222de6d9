#include "stacks/unwind/cfi_row.h"

#include "symbols/elf/encodings.h"

#include <dwarf.h>

/* Compilers remember one row at a time. */
#define REMEMBERED_LIMIT 16
/* Three instructions have their first operand in these bits of the opcode. */
#define OPERAND_BITS 0x3f

struct interpreter {
	const struct frame_entry *entry;
	struct cursor program;
	u64 location;
	struct cfi_row *row;
	struct cfi_row initial; /* as the CIE leaves it */
	struct cfi_row *remembered;
	unsigned depth;
};

/* Registers that unwinding has no use for, such as vectors, are passed over. */
static void set(struct interpreter *state, u64 number, struct cfi_cell cell)
{
	if (number < REGISTER_LIMIT)
		state->row->registers[number] = cell;
}

static void restore(struct interpreter *state, u64 number)
{
	if (number < REGISTER_LIMIT)
		set(state, number, state->initial.registers[number]);
}

static struct cfi_cell offset_cell(const struct interpreter *state, enum recovery how, u64 factor)
{
	return (struct cfi_cell){ how, factor * state->entry->data_alignment };
}

static struct cfi_cell expression_cell(struct cursor *program, enum recovery how)
{
	const u64 size = cursor_uleb(program);

	return (struct cfi_cell){ how, size, cursor_bytes(program, size) };
}

/* Reads what follows the register in an instruction that gives it a rule. */
static struct cfi_cell read_cell(struct interpreter *state, u8 opcode)
{
	struct cursor *program = &state->program;

	switch (opcode) {
	case DW_CFA_same_value:
		return (struct cfi_cell){ RECOVER_SAME };
	case DW_CFA_undefined:
		return (struct cfi_cell){ RECOVER_NEVER };
	case DW_CFA_offset_extended:
		return offset_cell(state, RECOVER_AT_OFFSET, cursor_uleb(program));
	case DW_CFA_offset_extended_sf:
		return offset_cell(state, RECOVER_AT_OFFSET, cursor_sleb(program));
	case DW_CFA_GNU_negative_offset_extended:
		return offset_cell(state, RECOVER_AT_OFFSET, -cursor_uleb(program));
	case DW_CFA_val_offset:
		return offset_cell(state, RECOVER_IS_OFFSET, cursor_uleb(program));
	case DW_CFA_val_offset_sf:
		return offset_cell(state, RECOVER_IS_OFFSET, cursor_sleb(program));
	case DW_CFA_register:
		return (struct cfi_cell){ RECOVER_FROM_REGISTER, cursor_uleb(program) };
	case DW_CFA_expression:
		return expression_cell(program, RECOVER_AT_EXPRESSION);
	case DW_CFA_val_expression:
		return expression_cell(program, RECOVER_IS_EXPRESSION);
	default:
		program->failed = true;
		return (struct cfi_cell){};
	}
}

/* Each of the run_ functions returns false if the instruction is of another kind. */
static bool run_cfa_change(struct interpreter *state, u8 opcode)
{
	struct cursor *program = &state->program;
	struct cfi_row *row = state->row;

	if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf ||
	    opcode == DW_CFA_def_cfa_register)
		row->cfa = (struct cfi_cell){ RECOVER_FROM_REGISTER, cursor_uleb(program) };
	if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
		row->cfa_offset = cursor_uleb(program);
	else if (opcode == DW_CFA_def_cfa_sf || opcode == DW_CFA_def_cfa_offset_sf)
		row->cfa_offset = cursor_sleb(program) * state->entry->data_alignment;
	else if (opcode == DW_CFA_def_cfa_expression)
		row->cfa = expression_cell(program, RECOVER_IS_EXPRESSION);
	else
		return opcode == DW_CFA_def_cfa_register;
	return true;
}

static bool run_advance(struct interpreter *state, u8 opcode)
{
	const struct frame_entry *entry = state->entry;
	struct cursor *program = &state->program;

	if ((opcode & ~OPERAND_BITS) == DW_CFA_advance_loc)
		state->location += (opcode & OPERAND_BITS) * entry->code_alignment;
	else if (opcode == DW_CFA_advance_loc1)
		state->location += cursor_u8(program) * entry->code_alignment;
	else if (opcode == DW_CFA_advance_loc2)
		state->location += cursor_u16(program) * entry->code_alignment;
	else if (opcode == DW_CFA_advance_loc4)
		state->location += cursor_u32(program) * entry->code_alignment;
	else if (opcode == DW_CFA_set_loc)
		state->location =
			frame_read_pointer(entry->section, program, entry->pointer_encoding);
	else
		return false;
	return true;
}

static bool run_state_change(struct interpreter *state, u8 opcode)
{
	if (opcode == DW_CFA_remember_state && state->depth < REMEMBERED_LIMIT)
		state->remembered[state->depth++] = *state->row;
	else if (opcode == DW_CFA_restore_state && state->depth)
		*state->row = state->remembered[--state->depth];
	else if (opcode == DW_CFA_GNU_args_size)
		cursor_uleb(&state->program);
	else /* The unwinder strips the signature from any return address. */
		return opcode == DW_CFA_nop || opcode == DW_CFA_AARCH64_negate_ra_state;
	return true;
}

static void change_register(struct interpreter *state, u8 opcode)
{
	const u8 short_form = opcode & ~OPERAND_BITS;
	const u64 number = short_form ? opcode & OPERAND_BITS : cursor_uleb(&state->program);

	if (short_form == DW_CFA_restore || opcode == DW_CFA_restore_extended)
		restore(state, number);
	else
		set(state, number, read_cell(state, short_form ? DW_CFA_offset_extended : opcode));
}

static bool run(struct interpreter *state, struct cursor program, u64 address)
{
	state->program = program;
	state->location = state->entry->address;
	while (state->location <= address && cursor_left(&state->program)) {
		const u8 opcode = cursor_u8(&state->program);

		if (!run_advance(state, opcode) && !run_cfa_change(state, opcode) &&
		    !run_state_change(state, opcode))
			change_register(state, opcode);
	}
	return !state->program.failed;
}

bool cfi_row_at(const struct frame_entry *entry, u64 address, struct cfi_row *row)
{
	struct cfi_row remembered[REMEMBERED_LIMIT];
	struct interpreter state = { .entry = entry, .row = row, .remembered = remembered };

	*row = (struct cfi_row){};
	if (!run(&state, entry->common_program, address))
		return false;
	state.initial = *row;
	return run(&state, entry->own_program, address);
}
