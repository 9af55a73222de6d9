#include "stacks/unwind/expression_decoder.h"

#include "base/vector.h"
#include "symbols/elf/encodings.h"

#include <dwarf.h>

/* The longest in real unwind tables have about twenty. */
#define OPERATION_LIMIT 128

static u64 read_operand(struct cursor *bytes, u8 code)
{
	switch (code) {
	case DW_OP_const1u:
	case DW_OP_pick:
	case DW_OP_deref_size:
		return cursor_u8(bytes);
	case DW_OP_const1s:
		return (int8_t)cursor_u8(bytes);
	case DW_OP_const2u:
		return cursor_u16(bytes);
	case DW_OP_const2s:
	case DW_OP_skip:
	case DW_OP_bra:
		return (int16_t)cursor_u16(bytes);
	case DW_OP_const4u:
		return cursor_u32(bytes);
	case DW_OP_const4s:
		return (s32)cursor_u32(bytes);
	case DW_OP_const8u:
	case DW_OP_const8s:
		return cursor_u64(bytes);
	case DW_OP_constu:
	case DW_OP_plus_uconst:
	case DW_OP_regx:
	case DW_OP_bregx:
		return cursor_uleb(bytes);
	case DW_OP_consts:
	case DW_OP_breg0 ... DW_OP_breg31:
		return cursor_sleb(bytes);
	default:
		return 0;
	}
}

/* A jump counts bytes from its own end. `starts` has one entry more than there are operations. */
static bool resolve_jumps(struct operation *operations, const u64 *starts, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		if (operations[i].code != DW_OP_skip && operations[i].code != DW_OP_bra)
			continue;

		const u64 target = starts[i + 1] + operations[i].operand;
		const size_t at =
			first + partition_point(end - first, j, starts[first + j] < target);
		if (starts[at] != target)
			return false;
		operations[i].operand = at;
	}
	return true;
}

bool expression_decode(struct cursor bytes, enum expression_use use, struct arena *arena,
		       struct expression *expression)
{
	struct operation operations[OPERATION_LIMIT + 1];
	u64 starts[OPERATION_LIMIT + 1];
	const size_t first = use != EXPRESSION_OF_CFA, size = cursor_left(&bytes);
	size_t count = first;

	operations[0] = (struct operation){ DW_OP_call_frame_cfa };
	for (; cursor_left(&bytes) && count < OPERATION_LIMIT; count++) {
		struct operation *operation = &operations[count];

		starts[count] = size - cursor_left(&bytes);
		operation->code = cursor_u8(&bytes);
		operation->operand = read_operand(&bytes, operation->code);
		operation->operand2 = operation->code == DW_OP_bregx ? cursor_sleb(&bytes) : 0;
	}
	starts[count] = size;
	if (!size || bytes.failed || cursor_left(&bytes) ||
	    !resolve_jumps(operations, starts, first, count))
		return false;
	if (use != EXPRESSION_OF_CFA)
		operations[count++] =
			(struct operation){ use == EXPRESSION_OF_ADDRESS ? DW_OP_deref
									 : DW_OP_stack_value };
	*expression =
		(struct expression){ arena_copy(arena, operations, count * sizeof(*operations)),
				     count };
	return true;
}
