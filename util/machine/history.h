/* Looking up the state of one thread or address space at a moment. */
#pragma once

#include "base/vector.h"
#include "session/moment.h"

/* The moments for which an answer holds: from `since` to before `until`. */
struct validity {
	moment since, until;
};

/*
 * The entry in force at `when`, in a vector whose entries ascend by `.since`; NULL before the
 * first. Narrows `*validity` to the moments that give the same answer.
 */
#define history_at(history, when, validity)                                                        \
	({                                                                                         \
		const size_t next_ = partition_point((history)->count, i_,                         \
						     (history)->items[i_].since <= (when));        \
		if (next_ < (history)->count)                                                      \
			(validity)->until = MIN((validity)->until, (history)->items[next_].since); \
		if (next_)                                                                         \
			(validity)->since =                                                        \
				MAX((validity)->since, (history)->items[next_ - 1].since);         \
		next_ ? &(history)->items[next_ - 1] : NULL;                                       \
	})
