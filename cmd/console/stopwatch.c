#include "stopwatch.h"

#include "base/clock.h"

#include <stdio.h>
#include <sys/resource.h>

void stopwatch_init(struct stopwatch *watch)
{
	const double now = clock_seconds(CLOCK_MONOTONIC);

	*watch = (struct stopwatch){ .started = now, .lap_started = now };
}

void stopwatch_deinit(struct stopwatch *watch)
{
	text_deinit(&watch->laps);
}

double stopwatch_seconds(const struct stopwatch *watch)
{
	return clock_seconds(CLOCK_MONOTONIC) - watch->started;
}

static void add_lap(struct text *out, const char *pass, double wall, double cpu)
{
	text_printf(out, "%-12s %9.1f ms %9.1f ms of CPU\n", pass, wall * 1e3, cpu * 1e3);
}

void stopwatch_lap(struct stopwatch *watch, const char *pass)
{
	const double now = clock_seconds(CLOCK_MONOTONIC),
		     cpu = clock_seconds(CLOCK_PROCESS_CPUTIME_ID);

	add_lap(&watch->laps, pass, now - watch->lap_started, cpu - watch->lap_cpu);
	watch->lap_started = now;
	watch->lap_cpu = cpu;
}

void stopwatch_print(struct stopwatch *watch)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	add_lap(&watch->laps, "total", stopwatch_seconds(watch),
		clock_seconds(CLOCK_PROCESS_CPUTIME_ID));
	fprintf(stderr, "%s%-12s %9.1f MB\n", text_string(&watch->laps), "peak memory",
		(double)usage.ru_maxrss / 1024);
}
