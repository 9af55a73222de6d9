/* How far the ratio of two measured costs can be trusted. Documentation/diff.md has the method. */
#pragma once

#include "base/types.h"

/* One cost in the runs of one side. All zeros is no run. */
struct measurements {
	u32 runs;
	double mean;
	double squares;		  /* of the deviations from the mean */
	double sampling_variance; /* of the sum of the runs */
	double coarsest_period;
};

/* `period` is that of a typical sample of this cost. */
void measurements_add(struct measurements *side, double cost, double period);

/* How many standard errors a bound lies from the estimate. */
struct margins {
	double sampling;
	double spread; /* unused with only two runs in all */
};

/* For a bound that is wrong with probability `risk`, from this many runs on both sides together. */
struct margins margins_for(double risk, u32 runs);

/* The least that the true ratio of `over` to `under` is; 0 if the data allow any. */
double least_ratio(const struct measurements *over, const struct measurements *under,
		   struct margins margins);
