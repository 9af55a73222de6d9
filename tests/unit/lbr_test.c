/* Stitching, against a model of the ring that knows the true stack. */
#include "stacks/lbr.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define RING_SIZE 8
#define DEPTH_LIMIT 200

struct model {
	u64 stack[DEPTH_LIMIT]; /* outermost first */
	size_t depth;
	size_t in_ring;
	u64 next_site;
};

static void call(struct model *model, size_t count)
{
	for (; count; count--) {
		model->stack[model->depth++] = ++model->next_site;
		model->in_ring = MIN(model->in_ring + 1, RING_SIZE);
	}
}

static void leave(struct model *model, size_t count)
{
	model->depth -= count;
	model->in_ring -= MIN(model->in_ring, count);
}

/* Checks that all calls found are true, and returns how many there are. */
static size_t sample(struct lbr_stacks *stacks, u32 thread, const struct model *model)
{
	struct branch ring[RING_SIZE] = { 0 };
	const struct branches branches = { ring, model->in_ring, model->depth % RING_SIZE, NULL };

	for (size_t i = 0; i < model->in_ring; i++)
		ring[i].from = model->stack[model->depth - 1 - i];

	const struct words sites = lbr_call_sites(stacks, thread, &branches);
	assert_true(sites.count >= model->in_ring && sites.count <= model->depth);
	for (size_t i = 0; i < sites.count; i++)
		assert_int_equal(sites.items[i], model->stack[model->depth - 1 - i]);
	return sites.count;
}

static void overlapping_samples_give_the_whole_stack(UNUSED void **state)
{
	CLEANUP(lbr_stacks_deinit) struct lbr_stacks stacks = { .ring_size = RING_SIZE };

	for (u32 stride = 1; stride < RING_SIZE; stride++) {
		struct model model = { 0 };

		for (int round = 0; round < 20; round++) {
			call(&model, stride);
			assert_int_equal(sample(&stacks, stride, &model), model.depth);
		}
		call(&model, RING_SIZE);
		assert_int_equal(sample(&stacks, stride, &model), RING_SIZE);
	}
}

static void no_call_is_invented(UNUSED void **state)
{
	CLEANUP(lbr_stacks_deinit) struct lbr_stacks stacks = { .ring_size = RING_SIZE };
	struct model models[2] = { { .next_site = 0 }, { .next_site = BIT(32) } };

	for (u64 round = 0; round < 50000; round++) {
		const u64 random = hash_mix(0, round);
		struct model *model = &models[random % 2];

		leave(model, MIN(model->depth, (random >> 8) % 10));
		call(model, MIN(DEPTH_LIMIT - model->depth, (random >> 24) % 10));
		sample(&stacks, random % 2, model);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(overlapping_samples_give_the_whole_stack),
		cmocka_unit_test(no_call_is_invented),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
