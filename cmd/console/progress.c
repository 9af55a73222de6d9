#include "progress.h"

#include <stdio.h>

#define FIRST_DRAW_SECONDS 0.5
#define REDRAW_SECONDS 0.1
#define CLEAR_LINE "\r\033[K"

struct progress progress_start(const struct stopwatch *watch)
{
	return (struct progress){ .watch = watch,
				  .due = stopwatch_seconds(watch) + FIRST_DRAW_SECONDS };
}

void progress_update(void *context, u64 bytes_read, u64 total)
{
	struct progress *progress = context;
	const double now = stopwatch_seconds(progress->watch);

	if (now < progress->due)
		return;
	progress->due = now + REDRAW_SECONDS;
	progress->drawn = true;
	if (total)
		fprintf(stderr, CLEAR_LINE "Reading: %" PRIu64 "%% of %" PRIu64 " MB",
			bytes_read * 100 / total, total / MiB);
	else
		fprintf(stderr, CLEAR_LINE "Reading: %" PRIu64 " MB", bytes_read / MiB);
}

void progress_clear(const struct progress *progress)
{
	if (progress->drawn)
		fputs(CLEAR_LINE, stderr);
}
