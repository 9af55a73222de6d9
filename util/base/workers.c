#include "base/workers.h"

#include <sched.h>
#include <stdatomic.h>

struct loop {
	parallel_task *task;
	void *context;
	size_t count;
	atomic_size_t next_index;
	atomic_uint next_worker;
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

	run(loop, ++loop->next_worker);
	return NULL;
}

void parallel_for(unsigned workers, size_t count, parallel_task *task, void *context)
{
	struct loop loop = { .task = task, .context = context, .count = count };
	pthread_t threads[WORKER_LIMIT];
	CLEANUP(pthread_attr_destroy) pthread_attr_t attributes;
	size_t started = 0;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
	/* A thread that cannot be started only leaves more for the others. */
	while (started + 1 < MIN(workers, count) &&
	       pthread_create(&threads[started], &attributes, run_thread, &loop) == 0)
		started++;
	run(&loop, 0);
	while (started)
		pthread_join(threads[--started], NULL);
}
