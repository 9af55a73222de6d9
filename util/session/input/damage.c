#include "session/input/damage.h"

#include "base/text.h"

void damage_log_init(struct damage_log *log)
{
	*log = (struct damage_log){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

void damage_log_deinit(struct damage_log *log)
{
	for (size_t i = 0; i < DAMAGE_KEPT; i++)
		free(log->first[i].message);
	pthread_mutex_destroy(&log->lock);
}

static int compare_positions(struct input_position a, struct input_position b)
{
	return COMPARE(a.stream, b.stream) ?: COMPARE(a.offset, b.offset);
}

static bool precedes(const struct damage *a, const struct damage *b)
{
	return !b->message ||
	       (compare_positions(a->position, b->position) ?: strcmp(a->message, b->message)) < 0;
}

void damage_add(struct damage_log *log, struct input_position position, const char *format, ...)
{
	const struct damage *last = &log->first[DAMAGE_KEPT - 1];
	CLEANUP(text_deinit) struct text message = { 0 };
	va_list arguments;

	LOCKED(&log->lock);
	log->count++;
	if (last->message && compare_positions(last->position, position) < 0)
		return;

	va_start(arguments, format);
	text_vprintf(&message, format, arguments);
	va_end(arguments);

	struct damage homeless = { position, xstrdup(text_string(&message)) };
	for (size_t i = 0; i < DAMAGE_KEPT && homeless.message; i++) {
		const struct damage resident = log->first[i];

		if (precedes(&homeless, &resident)) {
			log->first[i] = homeless;
			homeless = resident;
		}
	}
	free(homeless.message);
}

void damage_add_sample(struct damage_log *log, struct input_position position,
		       const struct event *event, bool salvaged)
{
	const char *outcome = salvaged ? "; it counts, but without its stack and other details"
				       : ", and was left out";

	damage_add(log, position, "a sample %s%s",
		   event ? "is shorter than its fields" : "belongs to no known event", outcome);
}
