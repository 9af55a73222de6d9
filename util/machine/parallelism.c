#include "machine/parallelism.h"

void parallelism_start(struct parallelism *parallelism, u32 cpus)
{
	*parallelism = (struct parallelism){ .limit = cpus ?: UINT32_MAX, .running = 1 };
}

void parallelism_deinit(struct parallelism *parallelism)
{
	vector_deinit(&parallelism->changes);
}

void parallelism_apply(struct parallelism *parallelism, const struct record *record)
{
	const bool stops =
		record->header.type == RECORD_EXIT || record->header.misc & MISC_SWITCH_OUT;

	if (!parallelism->limit)
		return;
	parallelism->running += stops ? -1 : 1;

	const u32 level = MAX(MIN(parallelism->running, parallelism->limit), 1);
	if (level != (parallelism->changes.count ? vector_last(&parallelism->changes).level : 1))
		vector_push(&parallelism->changes,
			    (struct parallelism_change){ record->when, level });
}

u32 parallelism_at(const struct parallelism *parallelism, moment when, struct validity *validity)
{
	const struct parallelism_change *change = history_at(&parallelism->changes, when, validity);

	return change ? change->level : 1;
}
