#include "session/reader/order.h"

#define UNIT alignof(struct ordered_record)

static u32 next_unit(const struct order_batch *batch)
{
	if (batch->bytes.count / UNIT >= NO_ID)
		out_of_memory();
	return batch->bytes.count / UNIT;
}

static struct ordered_record *record_of(const struct order_batch *batch, u32 unit)
{
	return (void *)(batch->bytes.items + unit * UNIT);
}

void order_add(struct order *order, const u8 *bytes, size_t size, u64 time,
	       struct input_position position)
{
	const moment when = order_moment(order->now, time);
	struct order_batch *batch = &order->batches[when.batch % 2];
	const u32 unit = next_unit(batch);
	struct ordered_record *copy =
		(void *)vector_extend(&batch->bytes, ordered_record_size(size));
	copy->when = when;
	copy->position = position;
	memcpy(copy->bytes, bytes, size);
	vector_push(&batch->items, (struct sort_item){ when.time, unit });
	order->newest = order_newer(order->newest, time);
}

static void pass_on(const struct order_batch *batch, order_receiver *receive, void *context)
{
	struct ordered_record *group[ORDER_GROUP];

	for (size_t done = 0; done < batch->items.count;) {
		const size_t count = MIN(batch->items.count - done, ORDER_GROUP);

		for (size_t i = 0; i < count; i++)
			group[i] = record_of(batch, batch->items.items[done++].id);
		receive(context, group, count);
	}
}

void order_release(struct order *order, order_receiver *receive, void *context)
{
	struct order_batch *batch = &order->batches[order->now.round % 2];

	/* The sort is stable, so equal times stay in input order. */
	radix_sort(batch->items.items, batch->items.count);
	pass_on(batch, receive, context);
}

void order_show_waiting(const struct order *order, order_receiver *receive, void *context)
{
	for (size_t i = 0; i < ARRAY_SIZE(order->batches); i++)
		pass_on(&order->batches[i], receive, context);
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

static void append_batch(struct order_batch *batch, const struct order_batch *later, u32 position)
{
	if (!later->items.count)
		return;

	const u32 first_unit = next_unit(batch);
	vector_for_each(item, &later->items) {
		record_of(later, item->id)->when.position += position;
		vector_push(&batch->items, (struct sort_item){ item->key, first_unit + item->id });
	}
	memcpy(vector_extend(&batch->bytes, later->bytes.count), later->bytes.items,
	       later->bytes.count);
	next_unit(batch); /* so that none of those has wrapped round */
}

void order_append(struct order *order, struct order *later)
{
	for (size_t i = 0; i < ARRAY_SIZE(order->batches); i++)
		append_batch(&order->batches[i], &later->batches[i], order->now.position);
	order->now.position += later->now.position;
	order_deinit(later);
}

void order_deinit(struct order *order)
{
	for (size_t i = 0; i < ARRAY_SIZE(order->batches); i++) {
		vector_deinit(&order->batches[i].bytes);
		vector_deinit(&order->batches[i].items);
	}
}
