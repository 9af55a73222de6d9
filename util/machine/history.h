/* Looking up the state of one thread or address space at a moment. */
#pragma once

#include "base/vector.h"
#include "session/format/moment.h"

/* The moments for which an answer holds: from `since` to before `until`. */
struct validity {
	moment since, until;
};

static inline bool validity_covers(struct validity validity, moment when)
{
	return !moment_before(when, validity.since) && moment_before(when, validity.until);
}

/*
 * The entry in force at `when`, in a vector whose entries ascend by `.since`; NULL before the
 * first. Narrows `*validity` to the moments that give the same answer.
 */
#define history_at(history, when, validity)                                                        \
	({                                                                                         \
		typeof(&*(history)->items) const entries_ = (history)->items;                      \
		const size_t next_ = partition_point((history)->count, i_,                         \
						     !moment_before(when, entries_[i_].since));    \
		if (next_ < (history)->count &&                                                    \
		    moment_before(entries_[next_].since, (validity)->until))                       \
			(validity)->until = entries_[next_].since;                                 \
		if (next_ && moment_before((validity)->since, entries_[next_ - 1].since))          \
			(validity)->since = entries_[next_ - 1].since;                             \
		next_ ? &entries_[next_ - 1] : NULL;                                               \
	})
