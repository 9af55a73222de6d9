/* Work that the first thread to need it does, while the others wait. All zeros is not done yet. */
#pragma once

#include "base/types.h"

#include <pthread.h>
#include <stdatomic.h>

struct once {
	pthread_mutex_t lock;
	atomic_bool done;
};

static inline bool once_is_done(struct once *once)
{
	return atomic_load_explicit(&once->done, memory_order_acquire);
}

/* With the lock held. */
static inline bool once_claim(struct once *once)
{
	if (!once_is_done(once))
		return true;
	pthread_mutex_unlock(&once->lock);
	return false;
}

/* True for the one caller that is to do the work, and then to call once_finish(). */
static inline bool once_begin(struct once *once)
{
	return !once_is_done(once) && pthread_mutex_lock(&once->lock) == 0 && once_claim(once);
}

/* As once_begin(), but does not wait for another thread. */
static inline bool once_try_begin(struct once *once)
{
	return !once_is_done(once) && pthread_mutex_trylock(&once->lock) == 0 && once_claim(once);
}

static inline void once_finish(struct once *once)
{
	atomic_store_explicit(&once->done, true, memory_order_release);
	pthread_mutex_unlock(&once->lock);
}

/* In place of once_finish(): leaves the work to the next thread that needs it. */
static inline void once_cancel(struct once *once)
{
	pthread_mutex_unlock(&once->lock);
}
