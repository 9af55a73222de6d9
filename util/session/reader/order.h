/*
 * Puts records in the order in which they take effect.
 *
 * The recorder ends each pass over its buffers with a mark, which cuts the input into rounds. A
 * record of round j belongs to batch j if it is no newer than that round's limit, which follows
 * from the newest times of the rounds before; otherwise to batch j + 1. So batch j is complete when
 * round j ends, and only two batches are ever open.
 */
#pragma once

#include "base/sort.h"
#include "session/format/record.h"

#include <stdalign.h>

/* All that is needed to tell the moment of a record at some place in the input. */
struct order_point {
	u32 round;
	u32 position;
	u64 limit;
	bool timed; /* false: the recording has too few times, and input order decides */
};

struct order_batch {
	byte_vector bytes;
	VECTOR(struct sort_item) items;
};

/* All zeros is the start of an input. */
struct order {
	struct order_point now;
	u64 newest;   /* of this round, plus one; 0 while it has no timed record */
	bool carried; /* the previous round left records for this batch */
	struct order_batch batches[2];
};

static inline moment order_moment(struct order_point point, u64 time)
{
	const u64 effective = point.timed && time != UINT64_MAX ? time : 0;

	return (moment){ effective, point.round + (effective > point.limit), point.position };
}

/* Every record's time must come through here or through order_add(). */
static inline u64 order_newer(u64 newest, u64 time)
{
	return MAX(newest, time + 1); /* all ones means no time, and wraps to 0 */
}

/* Keeps a copy of the record until its batch is complete. */
void order_add(struct order *order, const u8 *bytes, size_t size, u64 time,
	       struct input_position position);

struct ordered_record {
	moment when;
	struct input_position position;
	u8 bytes[];
};

/* The room that one takes, with a record of this size. */
static inline size_t ordered_record_size(size_t size)
{
	return roundup(offsetof(struct ordered_record, bytes) + size,
		       alignof(struct ordered_record));
}

typedef void order_receiver(void *context, struct ordered_record *const *records, size_t count);

/* The machine is locked for a group at a time, and each unlocking may have to wake a thread. */
#define ORDER_GROUP 2048

/* At a mark: passes on the round's batch in order, in groups of at most ORDER_GROUP. */
void order_release(struct order *order, order_receiver *receive, void *context);

/* Passes on the records of both open batches, in no order, and keeps them. */
void order_show_waiting(const struct order *order, order_receiver *receive, void *context);

/* Forgets the round's batch, and starts the next round. */
void order_end_round(struct order *order);

/* Takes over the records of a stream that follows, whose positions were counted from 0. */
void order_append(struct order *order, struct order *later);

void order_deinit(struct order *order);
