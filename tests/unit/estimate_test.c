#include "profile/diff/estimate.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TRIALS 20000
#define RISK 0.05

static void margins_match_the_tables(UNUSED void **state)
{
	assert_float_equal(margins_for(0.025, 3).sampling, 1.960, 0.001);
	assert_float_equal(margins_for(0.025, 3).spread, 12.706, 0.001);
	assert_float_equal(margins_for(0.025, 4).spread, 4.303, 0.001);
	assert_float_equal(margins_for(0.05, 7).spread, 2.015, 0.001);
	assert_float_equal(margins_for(0.001, 8).spread, 5.208, 0.001);
	assert_float_equal(margins_for(0.005, 32).spread, 2.750, 0.001);
}

static double normal(unsigned short *seed)
{
	return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

static double poisson(unsigned short *seed, double mean)
{
	unsigned count = 0;

	if (mean > 200)
		return round(mean + sqrt(mean) * normal(seed));
	for (double left = mean; (left += log(1 - erand48(seed))) > 0;)
		count++;
	return count;
}

struct setup {
	u32 runs;
	double cost, period;
};

static struct measurements simulate(unsigned short *seed, struct setup setup, double noise)
{
	struct measurements side = { 0 };

	for (u32 run = 0; run < setup.runs; run++) {
		const double cost = setup.cost * exp(noise * normal(seed));

		measurements_add(&side, poisson(seed, cost / setup.period) * setup.period,
				 setup.period);
	}
	return side;
}

/* How often the bound is above `ratio`. */
static double rate_above(double ratio, struct setup old, struct setup new, double noise)
{
	const struct margins margins = margins_for(RISK, old.runs + new.runs);
	unsigned short seed[3] = { 1, 2, 3 };
	unsigned above = 0;

	for (unsigned trial = 0; trial < TRIALS; trial++) {
		const struct measurements under = simulate(seed, old, noise);
		const struct measurements over = simulate(seed, new, noise);

		above += least_ratio(&over, &under, margins) > ratio;
	}
	return (double)above / TRIALS;
}

static void bounds_are_wrong_no_more_often_than_they_say(UNUSED void **state)
{
	static const struct {
		struct setup old, new;
		double noise;
	} cases[] = {
		{ { 1, 2, 1 }, { 1, 3, 1 }, 0 },       { { 1, 1e4, 1 }, { 1, 2e4, 1 }, 0 },
		{ { 1, 300, 100 }, { 1, 300, 1 }, 0 }, { { 1, 300, 1 }, { 1, 300, 100 }, 0 },
		{ { 4, 1e5, 1 }, { 4, 2e5, 1 }, 0.2 }, { { 4, 10, 1 }, { 4, 15, 1 }, 0.3 },
		{ { 1, 1e5, 1 }, { 4, 1e5, 1 }, 0.1 }, { { 2, 1e5, 1 }, { 2, 1e5, 40 }, 0.1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_true(rate_above(cases[i].new.cost / cases[i].old.cost, cases[i].old,
				       cases[i].new, cases[i].noise) < RISK * 1.35);
}

static void bounds_are_no_wider_than_they_need_be(UNUSED void **state)
{
	assert_true(rate_above(2, (struct setup){ 1, 1e4, 1 }, (struct setup){ 1, 2e4, 1 }, 0) >
		    RISK * 0.8);
	assert_true(rate_above(2, (struct setup){ 4, 1e5, 1 }, (struct setup){ 4, 2e5, 1 }, 0.1) >
		    RISK * 0.8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(margins_match_the_tables),
		cmocka_unit_test(bounds_are_wrong_no_more_often_than_they_say),
		cmocka_unit_test(bounds_are_no_wider_than_they_need_be),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
