#include "session/reader/framer.h"

#include "session/format/boundary.h"

void framer_enter(struct framer *framer, struct block *block)
{
	const size_t size = framer->carry.count;

	if (!size)
		return;
	block->start -= size;
	block->walked -= size;
	block->home_offset -= size;
	memcpy(block->buffer + block->start, framer->carry.items, size);
	framer->carry.count = 0;
}

static bool search(struct framer *framer, struct block *block)
{
	const u8 *at = block->buffer + block->walked;
	const bool found =
		boundary_find(framer->header, &at, block->buffer + block->end, block->ends_stream);

	block->walked = at - block->buffer;
	if (!found)
		return false;

	const struct input_position next = block_position(block, block->walked);
	const u64 skipped = next.offset - framer->lost_since.offset;

	framer->searching = false;
	framer->skipped_data |= skipped > RECORD_HEADER_SIZE;
	if (skipped > RECORD_HEADER_SIZE)
		vector_push(&framer->streams->items[next.stream].gaps, next.offset);
	if (block->inflated)
		damage_add(
			framer->damage, framer->lost_since,
			"the compressed data holds a bad record; reading went on at the next good one");
	else
		damage_add(framer->damage, framer->lost_since,
			   "a bad record; %" PRIu64
			   " bytes were skipped to reach the next good one",
			   skipped);
	return true;
}

/* Lowers a size that takes in the records after it. False if the record is not all there. */
static bool mend_size(struct framer *framer, struct block *block, struct record_header *frame)
{
	const size_t left = block->end - block->walked, size = MIN(frame->size, left);
	u8 *record = block->buffer + block->walked;
	const size_t true_size =
		boundary_true_size(framer->header, record, size, record + left, block->ends_stream);

	if (true_size == size)
		return frame->size <= left;
	damage_add(framer->damage, block_position(block, block->walked),
		   "a record claims %u bytes but has %zu; nothing is lost", frame->size, true_size);
	frame->size = true_size;

	const u16 stored = framer->header->swap ? bswap_16(frame->size) : frame->size;
	memcpy(record + offsetof(struct record_header, size), &stored, sizeof(stored));
	block->home_fd = -1; /* the file has the old size */
	return true;
}

static void find_chains(struct framer *framer, const u8 *sample, size_t size)
{
	const struct header *header = framer->header;
	const struct event *event = event_of_sample(&header->events, sample, size, header->swap);

	if (event && event_has_fields(event, SAMPLE_CALLCHAIN) && !framer->chain_offset)
		framer->chain_offset = event->sample.fixed_size;
}

static bool vet(struct framer *framer, struct block *block, struct record_header *frame)
{
	const u8 *record = block->buffer + block->walked;
	const bool is_whole = frame->size <= block->end - block->walked;

	if (!is_whole && !block->ends_stream)
		return false;
	if (frame->type != RECORD_SAMPLE)
		return mend_size(framer, block, frame);
	if (is_whole && framer_trusts(framer, record, frame->size))
		return true;
	if (!mend_size(framer, block, frame))
		return false;

	find_chains(framer, record, frame->size);

	const size_t class = framer_size_class(framer, record, frame->size);
	framer->vetted_sizes[class / 64] |= BIT(class % 64);
	return true;
}

bool framer_next(struct framer *framer, struct block *block, struct record_header *frame)
{
	const size_t skipped = MIN(framer->payload_left, block->end - block->walked);

	block->walked += skipped;
	framer->payload_left -= skipped;
	while (!framer->searching || search(framer, block)) {
		const size_t left = block->end - block->walked;

		if (left < RECORD_HEADER_SIZE)
			return false;
		*frame = record_header_at(block->buffer + block->walked, framer->header->swap);
		if (boundary_is_plausible(*frame))
			return vet(framer, block, frame);
		framer->searching = true;
		framer->lost_since = block_position(block, block->walked);
	}
	return false;
}

void framer_leave(struct framer *framer, const struct block *block)
{
	const size_t size = block->end - block->walked;

	if (size)
		memcpy(vector_extend(&framer->carry, size), block->buffer + block->walked, size);
	if (!framer->searching)
		framer->lost_since = block_position(block, block->walked);
}

void framer_end(struct framer *framer, struct input_position end, bool expected)
{
	if (framer->searching)
		damage_add(framer->damage, framer->lost_since,
			   "a bad record, and no good one in the %" PRIu64 " bytes after it",
			   end.offset - framer->lost_since.offset);
	else if ((framer->carry.count || framer->payload_left) && !expected)
		damage_add(framer->damage, framer->lost_since,
			   "the input ends inside a record, which is lost");
	vector_deinit(&framer->carry);
}
