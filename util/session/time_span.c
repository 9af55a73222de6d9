#include "session/time_span.h"

#include "base/workers.h"
#include "session/session.h"

struct survey {
	pthread_mutex_t lock;
	struct time_span span;
};

static void widen(struct time_span *span, u64 time)
{
	if (!time)
		return;
	span->first = MIN(span->first ?: time, time);
	span->last = MAX(span->last, time);
}

static void note_times(void *context, unsigned worker UNUSED, const struct sample_batch *batch)
{
	struct survey *survey = context;
	struct time_span span = { 0 };

	for (size_t i = 0; i < batch->count; i++)
		widen(&span, batch->samples[i].time);

	LOCKED(&survey->lock);
	widen(&survey->span, span.first);
	widen(&survey->span, span.last);
}

struct error *input_time_span(struct input *input, unsigned workers, struct time_span *span)
{
	*span = (struct time_span){ input->header.first_sample_time,
				    input->header.last_sample_time };
	if (span->first && span->first <= span->last)
		return NULL;

	struct survey survey = { .lock = PTHREAD_MUTEX_INITIALIZER };
	CLEANUP(input_deinit) struct input twin;

	TRY(input_open_again(&twin, input));
	session_read(&twin, &(struct sink){ .context = &survey, .samples = note_times }, workers);
	*span = survey.span;
	return NULL;
}
