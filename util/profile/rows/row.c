#include "profile/rows/row.h"

struct row_maker row_maker_for(const struct namer *namer, const struct stack_names *stacks,
			       const struct columns *columns)
{
	size_t key_size = sizeof(u32);

	vector_for_each(column, &columns->shown)
		if (column->key)
			key_size += sizeof(u32) + (column->key->narrow ? 0 : sizeof(u64));
	return (struct row_maker){
		.namer = namer,
		.stacks = stacks,
		.columns = columns,
		.shape = { howmany(key_size, sizeof(u64)), sizeof(struct point) / sizeof(u64),
			   columns->sum_count },
	};
}

u32 row_key_event(const u64 *key)
{
	u32 event;

	memcpy(&event, key, sizeof(event));
	return event;
}

void row_key_set_event(u64 *key, u32 event)
{
	memcpy(key, &event, sizeof(event));
}

void row_write_key(const struct row_maker *maker, const struct point *point, enum key_choice choice,
		   u64 *key)
{
	struct cell cell = row_cell(maker, NULL, point);
	u8 *out = (u8 *)key + sizeof(u32);

	key[maker->shape.key_words - 1] = 0;
	row_key_set_event(key, point_event(maker->namer, point));
	vector_for_each(column, &maker->columns->shown) {
		if (!column->key)
			continue;

		cell.key = column->key;
		const struct identity identity = choice == ALL_KEYS || !cell.key->of_code
							 ? cell.key->identify(&cell)
							 : (struct identity){ 0 };
		out = mempcpy(out, &identity.id, sizeof(identity.id));
		if (!cell.key->narrow)
			out = mempcpy(out, &identity.number, sizeof(identity.number));
	}
}

void row_write(const struct row_maker *maker, const struct point *point, struct cost cost,
	       u64 *entry)
{
	const struct columns *columns = maker->columns;
	const u64 rank = observation_rank(&maker->namer->scan->layout, point->observation);
	u64 *sums = entry + tally_sums_at(maker->shape);

	row_write_key(maker, point, ALL_KEYS, entry);
	entry[maker->shape.key_words] = rank;
	memcpy(entry + maker->shape.key_words + 1, point, sizeof(*point));
	sums[SUM_PERIOD] = cost.period;
	sums[SUM_SAMPLES] = cost.samples;
	if (columns->sum_count == COST_WORDS)
		return;
	memset(sums + COST_WORDS, 0, (columns->sum_count - COST_WORDS) * sizeof(u64));
	if (!cost.samples)
		return; /* a caller's entry, which must not repeat the sums of its observation */
	vector_for_each(column, &columns->shown) {
		const struct field *field = column->field;

		if (!field || column->sum == NO_ID)
			continue;
		if (field->amount && !field->with_children)
			sums[column->sum] = field->amount(maker->namer, point, cost);
		if (field->per)
			sums[column->sum + 1] = field->per(maker->namer, point, cost);
		if (field->classify) {
			const u64 source = point_facet(maker->namer, point, FACET_DATA_SOURCE);

			sums[column->sum + field->classify(source)] = cost.period;
		}
	}
}

void text_add_key_value(struct text *out, const struct row_maker *maker, const struct key *key,
			const struct point *point, u64 samples)
{
	struct cell cell = row_cell(maker, key, point);
	const size_t start = out->count;
	size_t blanks = 0;

	cell.style.bare = true;
	cell.samples = samples;
	key->format(&cell, out);
	while (out->count > start && vector_last(out) == ' ')
		out->count--;
	while (start + blanks < out->count && out->items[start + blanks] == ' ')
		blanks++;
	if (blanks) {
		out->count -= blanks;
		memmove(out->items + start, out->items + start + blanks, out->count - start);
	}
}
