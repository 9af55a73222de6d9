/* Running work on several threads. The calling thread is always worker 0. */
#pragma once

#include "base/types.h"

#include <pthread.h>

#define WORKER_LIMIT 256
/* Whatever `ulimit -s` says, since the deepest call graph has to fit. */
#define WORKER_STACK_SIZE (8 * MiB)

/* The number of CPUs that this process may use. */
unsigned workers_available(void);

typedef void parallel_task(void *context, size_t index, unsigned worker);

/*
 * Calls task() for each index below `count`, started in ascending order, on at most `workers`
 * threads, and waits for all. `worker` is below `workers` and picks state private to a thread.
 */
void parallel_for(unsigned workers, size_t count, parallel_task *task, void *context);

static inline void mutex_release(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}

/* Holds the mutex until the end of the scope. */
#define LOCKED(mutex)                                                                              \
	CLEANUP(mutex_release) UNUSED pthread_mutex_t *const locked_ = (mutex);                    \
	pthread_mutex_lock(locked_)
