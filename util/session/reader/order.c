#include "session/reader/order.h"

#define UNIT alignof(struct ordered_record)

void order_add(struct order *order, const u8 *bytes, size_t size, u64 time,
	       struct input_position position)
{
	const moment when = order_moment(order->now, time);
	struct order_batch *batch = &order->batches[when.batch % 2];
	const size_t unit = batch->bytes.count / UNIT;

	if (unit >= NO_ID)
		out_of_memory();
	struct ordered_record *copy =
		(void *)vector_extend(&batch->bytes, ordered_record_size(size));
	copy->when = when;
	copy->position = position;
	memcpy(copy->bytes, bytes, size);
	vector_push(&batch->items, (struct sort_item){ when.time, unit });
	order->newest = order_newer(order->newest, time);
}

void order_release(struct order *order, order_receiver *receive, void *context)
{
	struct order_batch *batch = &order->batches[order->now.round % 2];
	const struct ordered_record *group[ORDER_GROUP];

	/* The sort is stable, so equal times stay in input order. */
	radix_sort(batch->items.items, batch->items.count);
	for (size_t done = 0; done < batch->items.count;) {
		const size_t count = MIN(batch->items.count - done, ORDER_GROUP);

		for (size_t i = 0; i < count; i++)
			group[i] =
				(void *)(batch->bytes.items + batch->items.items[done++].id * UNIT);
		receive(context, group, count);
	}
}

void order_end_round(struct order *order)
{
	struct order_batch *batch = &order->batches[order->now.round % 2];
	const u64 newest = order->newest ? order->newest - 1 : 0;
	const u64 limit = order->now.limit;

	batch->bytes.count = batch->items.count = 0;
	if (newest)
		order->now.limit = order->carried ? MAX(newest, limit) : newest;
	order->carried = newest > limit;
	order->newest = 0;
	order->now.round++;
}

void order_deinit(struct order *order)
{
	for (size_t i = 0; i < ARRAY_SIZE(order->batches); i++) {
		vector_deinit(&order->batches[i].bytes);
		vector_deinit(&order->batches[i].items);
	}
}
