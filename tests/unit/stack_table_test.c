#include "stacks/stack_table.h"

#include "base/int_map.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void equal_stacks_and_no_others_share_a_node(UNUSED void **state)
{
	CLEANUP(int_map_deinit) struct int_map seen = { 0 };
	struct stack_table table;
	u64 random = 1;

	stack_table_init(&table);
	for (int round = 0; round < 20000; round++) {
		u32 node = EMPTY_STACK;
		u64 spelling = 0;

		for (u64 depth = hash_mix(random, round) % 12; depth; depth--) {
			const u32 frame = (random = hash_mix(random, depth)) % 3;

			node = stack_table_node(&table, node, frame);
			spelling = spelling * 4 + frame + 1;
			assert_int_equal(*int_map_at(&seen, spelling, node), node);
			assert_int_equal(table.nodes.items[node].frame, frame);
			assert_true(table.nodes.items[node].parent < node);
		}
	}
	assert_int_equal(table.nodes.count, seen.pairs.count + 1);
	stack_table_deinit(&table);
}

static void frames_differ_by_every_field(UNUSED void **state)
{
	const struct stack_frame frames[] = {
		{ 1, 1, 1, false }, { 2, 1, 1, false }, { 1, 2, 1, false },
		{ 1, 1, 2, false }, { 1, 1, 1, true },
	};
	struct stack_table table;

	stack_table_init(&table);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(frames); i++)
		assert_int_equal(stack_table_frame(&table, &frames[i % ARRAY_SIZE(frames)]),
				 i % ARRAY_SIZE(frames));
	stack_table_deinit(&table);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_stacks_and_no_others_share_a_node),
		cmocka_unit_test(frames_differ_by_every_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
