#include "base/workers.h"

#include <sched.h>
#include <stdatomic.h>

#define THREADS_STARTED_BY_EACH 2

struct loop {
	parallel_task *task;
	void *context;
	size_t count;
	unsigned workers;
	atomic_size_t next_index;
	atomic_uint threads_wanted, threads_running;
};

unsigned workers_available(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return WORKER_LIMIT; /* more CPUs than the set holds */
	return MIN(CPU_COUNT(&cpus), WORKER_LIMIT);
}

static void run(struct loop *loop, unsigned worker);

static void *run_thread(void *argument)
{
	struct loop *loop = argument;

	run(loop, ++loop->threads_running);
	return NULL;
}

/* A thread that cannot be started only leaves more for the others. */
static bool start_thread(struct loop *loop, pthread_t *thread)
{
	if (loop->next_index >= loop->count || ++loop->threads_wanted >= loop->workers)
		return false;

	CLEANUP(pthread_attr_destroy) pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
	return pthread_create(thread, &attributes, run_thread, loop) == 0;
}

/* Each worker starts a few more while there is work left, so that none spends long on it. */
static void run(struct loop *loop, unsigned worker)
{
	pthread_t threads[THREADS_STARTED_BY_EACH];
	size_t started = 0;

	while (started < ARRAY_SIZE(threads) && start_thread(loop, &threads[started]))
		started++;
	for (size_t index; (index = loop->next_index++) < loop->count;)
		loop->task(loop->context, index, worker);
	while (started)
		pthread_join(threads[--started], NULL);
}

void parallel_for(unsigned workers, size_t count, parallel_task *task, void *context)
{
	if (workers > 1 && count > 1) {
		run(&(struct loop){ task, context, count, MIN(workers, count) }, 0);
		return;
	}
	for (size_t index = 0; index < count; index++)
		task(context, index, 0);
}
