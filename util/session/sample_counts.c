#include "session/sample_counts.h"

void sample_counts_add_batch(struct sample_counts *counts, const struct sample_batch *batch)
{
	for (size_t first = 0, next = 0; first < batch->count; first = next) {
		const struct event *event = batch->samples[first].event;

		while (next < batch->count && batch->samples[next].event == event)
			next++;
		sample_counts_add(counts, event->index, next - first);
	}
}

void sample_counts_take(struct sample_counts *sum, struct sample_counts *part)
{
	for (u32 event = 0; event < part->by_event.count; event++)
		sample_counts_add(sum, event, part->by_event.items[event]);
	vector_deinit(&part->by_event);
}
