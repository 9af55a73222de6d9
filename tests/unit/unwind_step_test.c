/* DWARF expressions, and single steps of unwinding on stacks made by hand. */
#include "stacks/unwind/unwind_step.h"

#include "stacks/unwind/expression.h"

#include "base/hash.h"
#include "stacks/unwind/cfi.h"

#include <dwarf.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SP 0x7000
#define RBX 3
#define RBP 6
#define RSP 7
#define RIP 16
#define FAILS 0xbad

static const u64 words[] = { 0x1122334455667788, 0x401000, SP + 16, 0x402000 };

static struct unwind_state state_over(u16 elf_machine, const u64 *stack, size_t size)
{
	struct unwind_state state = {
		.architecture = architecture_of(elf_machine),
		.stack = { (const u8 *)stack, SP, size },
		.floor = SP,
		.interrupted = true,
	};

	register_set(&state.registers, state.architecture->sp, SP);
	return state;
}

static u64 evaluate(u64 pc, const struct operation *operations, size_t count)
{
	struct unwind_state state = state_over(EM_X86_64, words, sizeof(words));
	u64 value;

	register_set(&state.registers, RIP, pc);
	return expression_evaluate((struct expression){ operations, count }, &state.registers, 0x50,
				   &state.stack, &value)
		       ? value
		       : FAILS;
}

#define OP(name, ...) ((struct operation){ .code = DW_OP_##name, __VA_ARGS__ })
#define EVALUATE(pc, ...)                                                                          \
	evaluate(pc, (struct operation[]){ __VA_ARGS__ },                                          \
		 ARRAY_SIZE(((struct operation[]){ __VA_ARGS__ })))

static void plt_expression_counts_the_push(UNUSED void **unused)
{
	for (u64 pc = 0x1020; pc < 0x1030; pc++)
		assert_int_equal(EVALUATE(pc, OP(breg7, 8), OP(breg16), OP(lit15), OP(and),
					  OP(lit11), OP(ge), OP(lit3), OP(shl), OP(plus)),
				 SP + (pc < 0x102b ? 8 : 16));
}

static void operations_follow_the_standard(UNUSED void **unused)
{
	assert_int_equal(EVALUATE(0, OP(bregx, RSP, 8), OP(deref)), 0x401000);
	assert_int_equal(EVALUATE(0, OP(regx, RSP), OP(deref_size, 2)), 0x7788);
	assert_int_equal(EVALUATE(0, OP(call_frame_cfa), OP(plus_uconst, 2)), 0x52);
	assert_int_equal(EVALUATE(0, OP(consts, -7), OP(lit2), OP(div)), -3);
	assert_int_equal(EVALUATE(0, OP(consts, -8), OP(lit1), OP(shra), OP(abs)), 4);
	assert_int_equal(EVALUATE(0, OP(consts, -1), OP(lit0), OP(lt)), 1);
	assert_int_equal(EVALUATE(0, OP(lit1), OP(lit5), OP(swap), OP(minus)), 4);
	assert_int_equal(EVALUATE(0, OP(lit1), OP(lit2), OP(lit3), OP(rot)), 2);
	assert_int_equal(EVALUATE(0, OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(pick, 2)), 3);
	assert_int_equal(EVALUATE(0, OP(lit4), OP(lit1), OP(bra, 4), OP(neg)), 4);
	assert_int_equal(EVALUATE(0, OP(lit4), OP(lit0), OP(bra, 4), OP(neg)), -4);
}

static void bad_expressions_fail(UNUSED void **unused)
{
	assert_int_equal(EVALUATE(0, OP(plus)), FAILS);
	assert_int_equal(EVALUATE(0, OP(skip, 0)), FAILS);
	assert_int_equal(EVALUATE(0, OP(lit1), OP(skip, 0)), FAILS);
	assert_int_equal(EVALUATE(0, OP(lit1), OP(lit0), OP(div)), FAILS);
	assert_int_equal(EVALUATE(0, OP(breg3)), FAILS);
	assert_int_equal(EVALUATE(0, OP(bregx, 9999)), FAILS);
	assert_int_equal(EVALUATE(0, OP(breg7, sizeof(words) - 7), OP(deref)), FAILS);
	assert_int_equal(EVALUATE(0, OP(breg7, -8), OP(deref)), FAILS);
}

static struct unwind_rule *rule_with(struct arena *arena, s64 cfa_offset,
				     struct saved_register saved)
{
	struct unwind_rule *rule = arena_alloc(arena, sizeof(*rule) + 2 * sizeof(saved));

	*rule = (struct unwind_rule){ .cfa_offset = cfa_offset, RSP, RIP, .saved_count = 2 };
	rule->saved[0] = saved;
	rule->saved[1] = (struct saved_register){ RIP, -8 };
	return rule;
}

static void popped_register_keeps_its_value(UNUSED void **unused)
{
	CLEANUP(arena_deinit) struct arena arena = { 0 };
	struct unwind_state state = state_over(EM_X86_64, words + 1, 8);

	register_set(&state.registers, RBP, 42);
	assert_true(
		step_by_rule(&state, rule_with(&arena, 8, (struct saved_register){ RBP, -16 })));
	assert_true(register_known(&state.registers, RBP));
	assert_int_equal(state.registers.values[RBP], 42);
	assert_int_equal(state.registers.values[RIP], 0x401000);
}

static void frame_beyond_the_copy_is_an_overrun(UNUSED void **unused)
{
	CLEANUP(arena_deinit) struct arena arena = { 0 };
	struct unwind_state state = state_over(EM_X86_64, words, sizeof(words));
	const struct unwind_rule *rule = rule_with(&arena, 16, (struct saved_register){ RBX, -16 });

	assert_true(step_by_rule(&state, rule) && step_by_rule(&state, rule));
	assert_false(state.stack.overrun);
	assert_false(step_by_rule(&state, rule));
	assert_true(state.stack.overrun);
}

static void looping_frame_pointer_is_followed_once(UNUSED void **unused)
{
	struct unwind_state state = state_over(EM_X86_64, words, sizeof(words));

	register_set(&state.registers, RBP, SP + 16);
	assert_true(step_by_frame_pointer(&state));
	assert_int_equal(state.registers.values[RIP], 0x402000);
	assert_false(step_by_frame_pointer(&state));
	assert_false(state.stack.overrun);
}

static void link_register_is_used_once(UNUSED void **unused)
{
	struct unwind_state state = state_over(EM_AARCH64, words, sizeof(words));
	const struct unwind_rule leaf = { .cfa_register = 31, .return_register = 30 };

	register_set(&state.registers, 30, 0x1234);
	assert_true(step_by_rule(&state, &leaf));
	assert_int_equal(state.registers.values[state.architecture->pc], 0x1234);
	assert_false(step_by_rule(&state, &leaf));
}

static void every_walk_over_garbage_ends(UNUSED void **unused)
{
	CLEANUP(arena_deinit) struct arena arena = { 0 };
	const struct unwind_rule *signal = signal_return_rule(architecture_of(EM_X86_64), &arena);
	u64 stack[64], random = 1;

	for (int round = 0; round < 5000; round++) {
		struct unwind_state state = state_over(EM_X86_64, stack, sizeof(stack));
		size_t steps = 0;

		for (size_t i = 0; i < ARRAY_SIZE(stack); i++)
			stack[i] = SP + (random = hash_mix(random, i)) % ARRAY_SIZE(stack) * 8;
		register_set(&state.registers, RBP, stack[0]);
		while (hash_mix(random, steps) % 2 ? step_by_frame_pointer(&state)
						   : step_by_rule(&state, signal))
			assert_true(++steps <= ARRAY_SIZE(stack));
	}
}

#define FOLLOWS_CALL(elf_machine, bytes)                                                           \
	architecture_of(elf_machine)                                                               \
		->follows_call(                                                                    \
			(struct code){ (const u8 *)bytes, sizeof(bytes) - 1, sizeof(bytes) - 1 })

static void calls_are_told_from_other_instructions(UNUSED void **unused)
{
	assert_true(FOLLOWS_CALL(EM_X86_64, "\xe8\x01\x02\x03\x04"));
	assert_true(FOLLOWS_CALL(EM_X86_64, "\x41\xff\xd2"));		      /* *%r10 */
	assert_true(FOLLOWS_CALL(EM_X86_64, "\xff\x54\x24\x08"));	      /* *8(%rsp) */
	assert_true(FOLLOWS_CALL(EM_X86_64, "\xff\x15\x01\x02\x03\x04"));     /* *x(%rip) */
	assert_true(FOLLOWS_CALL(EM_X86_64, "\xff\x14\xc5\x01\x02\x03\x04")); /* *x(,%rax,8) */
	assert_false(FOLLOWS_CALL(EM_X86_64, "\xff\xe0"));		      /* jmp */
	assert_false(FOLLOWS_CALL(EM_X86_64, "\x5d\xc3"));
	assert_true(FOLLOWS_CALL(EM_AARCH64, "\x10\x00\x00\x94"));
	assert_true(FOLLOWS_CALL(EM_AARCH64, "\x20\x00\x3f\xd6"));  /* blr x1 */
	assert_false(FOLLOWS_CALL(EM_AARCH64, "\x20\x00\x1f\xd6")); /* br x1 */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plt_expression_counts_the_push),
		cmocka_unit_test(operations_follow_the_standard),
		cmocka_unit_test(bad_expressions_fail),
		cmocka_unit_test(popped_register_keeps_its_value),
		cmocka_unit_test(frame_beyond_the_copy_is_an_overrun),
		cmocka_unit_test(looping_frame_pointer_is_followed_once),
		cmocka_unit_test(link_register_is_used_once),
		cmocka_unit_test(every_walk_over_garbage_ends),
		cmocka_unit_test(calls_are_told_from_other_instructions),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
