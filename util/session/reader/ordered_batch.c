#include "session/reader/ordered_batch.h"

void ordered_batch_add(struct ordered_batch *batch, const struct ordered_record *record,
		       size_t size, const struct deferred_chain *user)
{
	const size_t kept = ordered_record_size(size);
	const size_t added = user ? cursor_left(&user->addresses) : 0;

	batch->samples[batch->count++] =
		(struct ordered_sample){ batch->bytes.count, user ? added / sizeof(u64) : NO_ID };
	memcpy(vector_extend(&batch->bytes, kept), record, kept);
	if (user)
		memcpy(vector_extend(&batch->bytes, sizeof(moment)), &user->when, sizeof(moment));
	if (added)
		memcpy(vector_extend(&batch->bytes, added), user->addresses.at, added);
}

/* The chain ends in a mark and a cookie. These become the usual mark and the addresses. */
static struct words join_chain(struct arena *arena, struct words chain, struct cursor addresses)
{
	const size_t kept = chain.count - 1, added = cursor_left(&addresses) / sizeof(u64);
	u64 *joined = arena_array(arena, u64, kept + added);

	memcpy(joined, chain.items, kept * sizeof(u64));
	joined[kept - 1] = CHAIN_USER;
	for (size_t i = 0; i < added; i++)
		joined[kept + i] = cursor_u64(&addresses);
	return (struct words){ joined, kept + added };
}

struct decoder {
	const struct header *header;
	struct damage_log *damage;
	struct arena *chains;
};

static bool decode(const struct decoder *decoder, struct ordered_record *record, u32 user_frames,
		   struct sample *sample, struct sample_details *details)
{
	const bool swap = decoder->header->swap;
	const size_t size = record_header_at(record->bytes, swap).size;
	const struct event *event =
		event_of_sample(&decoder->header->events, record->bytes, size, swap);

	sample->when = record->when;
	if (!event ||
	    !sample_decode(event, event->sample, record->bytes, size, swap, sample, details)) {
		const bool salvaged =
			event && sample_salvage(event, record->bytes, size, swap, sample);

		damage_add_sample(decoder->damage, record->position, event, salvaged);
		return salvaged;
	}
	if (user_frames != NO_ID && details->chain.count >= 2) {
		const moment *when = (const void *)((u8 *)record + ordered_record_size(size));

		details->chain_deferred_to = when;
		details->chain = join_chain(decoder->chains, details->chain,
					    cursor_over(when + 1, user_frames * sizeof(u64), swap));
	}
	return true;
}

void ordered_batch_decode(struct ordered_batch *ordered, const struct header *header,
			  struct damage_log *damage, struct arena *chains,
			  struct sample_batch *batch)
{
	const struct decoder decoder = { header, damage, chains };
	struct sample *sample = batch->samples;

	for (size_t i = 0; i < ordered->count; i++) {
		const struct ordered_sample *wanted = &ordered->samples[i];

		sample->rank = ordered->samples_before + i;
		sample += decode(&decoder, (void *)(ordered->bytes.items + wanted->record),
				 wanted->user_frames, sample, &batch->details[i]);
	}
	batch->sequence = ordered->sequence;
	batch->count = sample - batch->samples;
}

void ordered_batch_destroy(struct ordered_batch *batch)
{
	vector_deinit(&batch->bytes);
	free(batch);
}
