#include "base/workers.h"

#include <sched.h>
#include <stdatomic.h>

struct loop {
	parallel_task *task;
	void *context;
	size_t count;
	atomic_size_t next_index;
	atomic_uint threads_running;
};

unsigned workers_available(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return WORKER_LIMIT; /* more CPUs than the set holds */
	return MIN(CPU_COUNT(&cpus), WORKER_LIMIT);
}

static void run(struct loop *loop, unsigned worker)
{
	for (size_t index; (index = loop->next_index++) < loop->count;)
		loop->task(loop->context, index, worker);
}

static void *run_thread(void *argument)
{
	struct loop *loop = argument;

	run(loop, ++loop->threads_running);
	return NULL;
}

static bool start_thread(struct loop *loop, pthread_t *thread)
{
	CLEANUP(pthread_attr_destroy) pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
	return pthread_create(thread, &attributes, run_thread, loop) == 0;
}

void parallel_for(unsigned workers, size_t count, parallel_task *task, void *context)
{
	struct loop loop = { task, context, count };
	pthread_t threads[WORKER_LIMIT];
	size_t started = 0;

	/* A thread that cannot be started only leaves more for the others. */
	while (started + 1 < MIN(workers, count) && loop.next_index < count &&
	       start_thread(&loop, &threads[started]))
		started++;
	run(&loop, 0);
	while (started)
		pthread_join(threads[--started], NULL);
}
