/*
 * Usage: keytime [KEYS...] -- COMMAND...
 *
 * Runs the browser on a pseudo-terminal and types each KEYS in turn. Prints how long the first
 * screen and each answer took: milliseconds elapsed, milliseconds of CPU, and the keys.
 */
#include "base/escape.h"
#include "base/text.h"

#include <err.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The end of the table's status line. */
#define FIRST_SCREEN_END "q quit"

/* The browser takes Ctrl-L when it is done with the keys before, and then clears the screen. */
#define REDRAW "\f"
#define CLEAR "\033[H\033[2J"

struct moment {
	double elapsed, cpu;
};

static double milliseconds(clockid_t clock)
{
	struct timespec time;

	if (clock_gettime(clock, &time))
		err(1, "cannot read a clock");
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void await(int terminal, const char *wanted)
{
	CLEANUP(text_deinit) struct text seen = { 0 };

	while (!strstr(text_string(&seen), wanted)) {
		char bytes[BUFSIZ];
		const ssize_t count = read(terminal, bytes, sizeof(bytes));

		if (count <= 0)
			errx(1, "the browser has ended: %s", text_string(&seen));
		text_append(&seen, bytes, count);
	}
}

static void lap(struct moment *last, clockid_t cpu_clock, const char *name)
{
	const struct moment now = { milliseconds(CLOCK_MONOTONIC), milliseconds(cpu_clock) };
	CLEANUP(text_deinit) struct text shown = { 0 };

	text_add_escaped(&shown, name);
	printf("%.1f %.1f %s\n", now.elapsed - last->elapsed, now.cpu - last->cpu,
	       text_string(&shown));
	*last = now;
}

int main(int argc, char **argv)
{
	int divider = 1, terminal;

	while (divider < argc && !string_equal(argv[divider], "--"))
		divider++;
	if (divider + 1 >= argc)
		errx(2, "usage: keytime [KEYS...] -- COMMAND...");
	setenv("TERM", "xterm", true);

	struct moment last = { milliseconds(CLOCK_MONOTONIC), 0 };
	const pid_t child =
		forkpty(&terminal, NULL, NULL, &(struct winsize){ .ws_row = 50, .ws_col = 160 });
	clockid_t cpu_clock;

	if (!child)
		execvp(argv[divider + 1], argv + divider + 1);
	if (child <= 0 || clock_getcpuclockid(child, &cpu_clock))
		err(1, "cannot run %s", argv[divider + 1]);
	await(terminal, FIRST_SCREEN_END);
	lap(&last, cpu_clock, "(first screen)");
	for (int i = 1; i < divider; i++) {
		dprintf(terminal, "%s" REDRAW, argv[i]);
		await(terminal, CLEAR);
		lap(&last, cpu_clock, argv[i]);
	}
	close(terminal);
	waitpid(child, NULL, 0);
	return 0;
}
