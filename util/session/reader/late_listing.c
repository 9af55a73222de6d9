#include "session/reader/late_listing.h"

static bool is_mapping(const struct record *record)
{
	return record->header.type == RECORD_MMAP || record->header.type == RECORD_MMAP2;
}

static u64 process_key(s32 pid)
{
	return hash_mix(0, (u32)pid);
}

/* The path counts only up to a blank, since the listing may add ` (deleted)`. */
static u64 mapping_key(const struct record *record)
{
	const struct mmap_record mmap = record_mmap(record);

	return hash_mix(hash_mix(process_key(mmap.pid), mmap.start),
			hash_bytes(mmap.path, strcspn(mmap.path, " ")));
}

static void note_change(struct late_listing *listing, u64 key, u64 time)
{
	u64 *latest = int_map_at(&listing->changes, key, 0);

	*latest = MAX(*latest, time);
}

static void note_changes(void *context, struct ordered_record *const *waiting, size_t count)
{
	struct late_listing *listing = context;
	const struct header *header = listing->header;

	for (size_t i = 0; i < count; i++) {
		const struct record record =
			record_at(&header->events, waiting[i]->bytes, header->swap);

		if (is_mapping(&record))
			note_change(listing, mapping_key(&record), waiting[i]->when.time);
		else if (record.header.type == RECORD_COMM && record.header.misc & MISC_COMM_EXEC)
			note_change(listing, process_key(record_comm(&record).pid),
				    waiting[i]->when.time);
	}
}

static u64 last_change(const struct late_listing *listing, u64 key)
{
	const u64 *time = int_map_find(&listing->changes, key);

	return time ? *time : 0;
}

u64 late_listing_time(struct late_listing *listing, const struct header *header,
		      const struct order *order, const struct record *record)
{
	if (!is_mapping(record))
		return 0;
	if (!listing->header || listing->round != order->now.round) {
		listing->round = order->now.round;
		listing->header = header;
		order_show_waiting(order, note_changes, listing);
	}
	return MAX(last_change(listing, mapping_key(record)),
		   last_change(listing, process_key(record_mmap(record).pid)));
}

void late_listing_deinit(struct late_listing *listing)
{
	int_map_deinit(&listing->changes);
}
