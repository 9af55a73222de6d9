#include "resources.h"

#include "base/file.h"
#include "base/workers.h"
#include "console/message.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* malloc() reserves 64 MB of addresses for each arena, and may take an eighth of them for that. */
#define ADDRESSES_PER_ARENA (512 * MiB)
#define KEPT_FREE_MEMORY (8 * MiB)

/* A mapped file has lost a page that was touched. To go on without it could give wrong names. */
static void on_bus_error(int signal UNUSED)
{
	static const char message[] = PROGRAM
		": a binary or a list of symbols shrank, or became unreadable, while it was in use; try again\n";

	write_fully(STDERR_FILENO, message, sizeof(message) - 1);
	quick_exit(STATUS_FAILED);
}

void prepare_resources(void)
{
	struct rlimit limit;

	/* A `perf record --threads` directory has a file for each CPU. */
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < WORKER_STACK_SIZE)
		setrlimit(RLIMIT_STACK, &(struct rlimit){ MIN(WORKER_STACK_SIZE, limit.rlim_max),
							  limit.rlim_max });
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
		mallopt(M_ARENA_MAX,
			(int)MIN(limit.rlim_cur / ADDRESSES_PER_ARENA + 1, WORKER_LIMIT));
	/* Buffers come and go with each batch. Giving their pages back stalls every thread. */
	mallopt(M_TRIM_THRESHOLD, KEPT_FREE_MEMORY);
	mallopt(M_TOP_PAD, MiB);
	mallopt(M_MMAP_THRESHOLD, MiB);
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = on_bus_error }, NULL);
	/* Past `ulimit -f`, a write should fail like any other. */
	signal(SIGXFSZ, SIG_IGN);
}
