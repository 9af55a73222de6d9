#include "output/browser/rescue.h"

#include "base/fault_guard.h"
#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGILL,	 SIGTRAP, SIGABRT,
				     SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
				     SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS };

/* Global, since a signal handler is given no context. */
static struct {
	char *_Atomic sequence; /* NULL unless armed */
	struct termios modes;
	struct sigaction previous[ARRAY_SIZE(fatal_signals)];
} rescue;

/* Unlike endwin(), this is safe in a handler. */
static void restore(void)
{
	const char *sequence = rescue.sequence;
	const pid_t foreground = tcgetpgrp(STDOUT_FILENO);

	/* A suspended browser has already given the terminal to the shell. */
	if (!sequence || (foreground > 0 && foreground != getpgrp()))
		return;
	if (write(STDOUT_FILENO, sequence, strlen(sequence)) >= 0)
		tcsetattr(STDOUT_FILENO, TCSAFLUSH, &rescue.modes);
}

static void restore_and_die(int number)
{
	restore();
	raise(number);
}

void rescue_arm(const char *sequence)
{
	const struct sigaction action = { .sa_handler = restore_and_die, .sa_flags = SA_RESETHAND };

	tcgetattr(STDOUT_FILENO, &rescue.modes);
	rescue.sequence = xstrdup(sequence);
	at_quick_exit(restore);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
		struct sigaction *previous = &rescue.previous[i];

		/* A handler for Ctrl-C is left from reading a pipe, and is no longer needed. */
		fault_guard_sigaction(fatal_signals[i], NULL, previous);
		if (previous->sa_handler == SIG_DFL ||
		    (fatal_signals[i] == SIGINT && previous->sa_handler != SIG_IGN))
			fault_guard_sigaction(fatal_signals[i], &action, NULL);
	}
}

void rescue_disarm(void)
{
	char *sequence = rescue.sequence;

	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		fault_guard_sigaction(fatal_signals[i], &rescue.previous[i], NULL);
	rescue.sequence = NULL;
	free(sequence);
}
