#include "profile/diff/estimate.h"

#include <math.h>

#define BISECTIONS 60

void measurements_add(struct measurements *side, double cost, double period)
{
	const double deviation = cost - side->mean;

	side->runs++;
	side->mean += deviation / side->runs;
	side->squares += deviation * (cost - side->mean);
	side->sampling_variance += cost * period;
	side->coarsest_period = fmax(side->coarsest_period, period);
}

/* The chance that Student's t exceeds `t`, by the finite series that whole degrees have. */
static double student_tail(double t, u32 degrees)
{
	const double angle = atan(t / sqrt(degrees)), cosine = cos(angle);
	const bool odd = degrees % 2;
	double term = odd ? cosine : 1, sum = 0;

	for (u32 power = odd; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return (1 - (odd ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum)) / 2;
}

/* Of Student's t, or with no degrees of the normal distribution. */
static double upper_quantile(double risk, u32 degrees)
{
	double low = 0, high = M_PI_2;

	for (unsigned i = 0; i < BISECTIONS; i++) {
		const double middle = (low + high) / 2, value = tan(middle);

		if ((degrees ? student_tail(value, degrees) : erfc(value * M_SQRT1_2) / 2) > risk)
			low = middle;
		else
			high = middle;
	}
	return tan(high);
}

struct margins margins_for(double risk, u32 runs)
{
	return (struct margins){ upper_quantile(risk, 0), upper_quantile(risk, runs - 2) };
}

/* The least k for which (a - k b)^2 <= slack_a + k^2 slack_b. */
static double least_root(double a, double slack_a, double b, double slack_b)
{
	const double excess = a * a - slack_a;

	return excess > 0 ? excess / (a * b + sqrt(slack_a * b * b + slack_b * excess)) : 0;
}

/* What one sample adds to the mean. */
static double sample_worth(const struct measurements *side)
{
	const double sum = side->mean * side->runs;

	return (sum > 0 ? side->sampling_variance / sum : side->coarsest_period) / side->runs;
}

/*
 * The square root of a Poisson count has a variance of 1/4. The divisor is given one more sample,
 * which keeps the bound safe for small counts.
 */
static double least_by_sampling(const struct measurements *over, const struct measurements *under,
				double margin)
{
	const double worth_over = sample_worth(over), worth_under = sample_worth(under);
	const double slack = margin * margin / 4;
	const double root = least_root(sqrt(over->mean / worth_over), slack,
				       sqrt(under->mean / worth_under + 1), slack);

	return root * root * worth_over / worth_under;
}

/* Fieller's bound: at the true ratio, the two sides scaled alike pass a pooled t test. */
static double least_by_spread(const struct measurements *over, const struct measurements *under,
			      double margin)
{
	const double scale = margin * margin * (1.0 / over->runs + 1.0 / under->runs) /
			     (over->runs + under->runs - 2);

	return least_root(over->mean, scale * over->squares, under->mean, scale * under->squares);
}

double least_ratio(const struct measurements *over, const struct measurements *under,
		   struct margins margins)
{
	if (over->mean <= 0)
		return 0;

	/* A few runs can agree by chance, so their spread never narrows the sampling error. */
	const double bound = least_by_sampling(over, under, margins.sampling);
	return over->runs + under->runs > 2
		       ? fmin(bound, least_by_spread(over, under, margins.spread))
		       : bound;
}
