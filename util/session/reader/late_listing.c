#include "session/reader/late_listing.h"

#define WHOLE_PROCESS UINT64_MAX

static bool is_mapping(const struct record *record)
{
	return record->header.type == RECORD_MMAP || record->header.type == RECORD_MMAP2;
}

static u64 place_key(s32 pid, u64 address)
{
	return hash_mix(hash_mix(0, (u32)pid), address);
}

static void note_change(struct late_listing *listing, s32 pid, u64 address, u64 time)
{
	u64 *latest = int_map_at(&listing->changes, place_key(pid, address), 0);

	*latest = MAX(*latest, time);
}

static void note_changes(void *context, struct ordered_record *const *waiting, size_t count)
{
	struct late_listing *listing = context;
	const struct header *header = listing->header;

	for (size_t i = 0; i < count; i++) {
		const struct record record =
			record_at(&header->events, waiting[i]->bytes, header->swap);
		const u64 time = waiting[i]->when.time;

		if (is_mapping(&record))
			note_change(listing, record_mmap(&record).pid, record_mmap(&record).start,
				    time);
		else if (record.header.type == RECORD_COMM && record.header.misc & MISC_COMM_EXEC)
			note_change(listing, record_comm(&record).pid, WHOLE_PROCESS, time);
	}
}

void late_listing_begin(struct late_listing *listing, const struct header *header,
			const struct order *order)
{
	listing->header = header;
	order_show_waiting(order, note_changes, listing);
}

static u64 last_change(const struct late_listing *listing, s32 pid, u64 address)
{
	const u64 *time = int_map_find(&listing->changes, place_key(pid, address));

	return time ? *time : 0;
}

u64 late_listing_time(const struct late_listing *listing, const struct record *record)
{
	if (!listing->header || !is_mapping(record))
		return 0;

	const struct mmap_record mmap = record_mmap(record);
	return MAX(last_change(listing, mmap.pid, mmap.start),
		   last_change(listing, mmap.pid, WHOLE_PROCESS));
}

void late_listing_deinit(struct late_listing *listing)
{
	int_map_deinit(&listing->changes);
}
