#include "base/fault_guard.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };

/* A signal handler has no context but these. */
static struct sigaction earlier_actions[ARRAY_SIZE(faults)];
static __thread sigjmp_buf *way_out;
static __thread bool has_spare_stack;
static __thread char spare_stack[32 * KiB];

static void on_fault(int signal UNUSED)
{
	if (way_out)
		siglongjmp(*way_out, 1);

	/* It is our own fault, which now happens again and takes its usual course. */
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &earlier_actions[i], NULL);
}

static void catch_faults(void)
{
	const struct sigaction action = { .sa_handler = on_fault,
					  .sa_flags = SA_NODEFER | SA_ONSTACK };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &action, &earlier_actions[i]);
}

static void catch_faults_once(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, catch_faults);
}

void fault_guard_sigaction(int signal, const struct sigaction *action, struct sigaction *previous)
{
	catch_faults_once();
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		if (faults[i] != signal)
			continue;
		if (previous)
			*previous = earlier_actions[i];
		if (action)
			earlier_actions[i] = *action;
		return;
	}
	sigaction(signal, action, previous);
}

static void prepare_thread(void)
{
	stack_t present;

	catch_faults_once();
	if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){ .ss_sp = spare_stack, .ss_size = sizeof(spare_stack) },
			    NULL);
	has_spare_stack = true;
}

bool fault_guard_call(void (*function)(void *context), void *context)
{
	sigjmp_buf here;

	if (!has_spare_stack)
		prepare_thread();
	if (sigsetjmp(here, false)) {
		way_out = NULL;
		return false;
	}
	way_out = &here;
	function(context);
	way_out = NULL;
	return true;
}
