#include "base/sort.h"

#include "base/vector.h"

#include <endian.h>
#include <string.h>

#define DIGIT_BITS 8
#define DIGIT_VALUES (1U << DIGIT_BITS)
#define FEW_ITEMS 48
#define TEXT_STEP 7

static void insertion_sort(struct sort_item *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const struct sort_item item = items[i];
		size_t at = i;

		for (; at && items[at - 1].key > item.key; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

static void sort_by_digit(const struct sort_item *from, struct sort_item *to, size_t count,
			  unsigned shift)
{
	u32 starts[DIGIT_VALUES] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(from[i].key >> shift) % DIGIT_VALUES]++;
	for (u32 digit = 0, total = 0; digit < DIGIT_VALUES; digit++) {
		total += starts[digit];
		starts[digit] = total - starts[digit];
	}
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

/* Sorts by the digits at these shifts, of which the first is the most significant. */
static void sort_by_digits(struct sort_item *items, size_t count, const u8 *shifts, unsigned digits)
{
	const size_t size = count * sizeof(*items);
	struct sort_item *const spare = bulk_grow(NULL, 0, size);
	struct sort_item *from = items;

	while (digits--) {
		struct sort_item *to = from == items ? spare : items;

		sort_by_digit(from, to, count, shifts[digits]);
		from = to;
	}
	if (from != items)
		memcpy(items, from, size);
	bulk_free(spare, size);
}

/* Finishes a sort that has dealt with the bits from `shift` up. */
static void sort_below(struct sort_item *items, size_t count, unsigned shift)
{
	for (size_t first = 0, next = 1; first < count; first = next++) {
		while (next < count && items[next].key >> shift == items[first].key >> shift)
			next++;
		if (next - first > 1)
			radix_sort(items + first, next - first);
	}
}

void radix_sort(struct sort_item *items, size_t count)
{
	if (count <= FEW_ITEMS) {
		insertion_sort(items, count);
		return;
	}

	u64 varying = 0;
	bool sorted = true;
	for (size_t i = 1; i < count; i++) {
		varying |= items[i].key ^ items[0].key;
		sorted &= items[i - 1].key <= items[i].key;
	}
	if (sorted)
		return;

	/* As many leading digits as the count has are enough to tell most keys apart. */
	u8 shifts[64 / DIGIT_BITS];
	unsigned digits = 0;
	for (size_t rest = count; rest && varying; rest /= DIGIT_VALUES, digits++) {
		shifts[digits] = MAX(bit_width(varying), DIGIT_BITS) - DIGIT_BITS;
		varying &= BIT(shifts[digits]) - 1;
	}
	sort_by_digits(items, count, shifts, digits);
	if (varying)
		sort_below(items, count, bit_width(varying));
}

/* The next few bytes as a number, and below them how many there are; one more if others follow. */
static u64 leading_bytes(struct pool_entry text, size_t depth)
{
	const size_t left = text.length - depth;
	u64 word = 0;

	if (left > TEXT_STEP)
		memcpy(&word, text.bytes + depth, sizeof(word));
	else
		memcpy(&word, text.bytes + depth, left);
	return (be64toh(word) & ~(u64)UINT8_MAX) | MIN(left, TEXT_STEP + 1);
}

/* Texts that agree in their first `depth` bytes. */
struct text_run {
	size_t start, count, depth;
};

void sort_by_text(struct sort_item *items, size_t count, const struct pool_entry *texts)
{
	VECTOR(struct text_run) runs = { 0 };

	vector_push(&runs, (struct text_run){ .count = count });
	while (runs.count) {
		const struct text_run run = runs.items[--runs.count];
		const size_t end = run.start + run.count;

		for (size_t i = run.start; i < end; i++)
			items[i].key = leading_bytes(texts[items[i].id], run.depth);
		radix_sort(items + run.start, run.count);
		for (size_t first = run.start, next = first; first < end; first = next) {
			const u64 word = items[first].key;

			while (next < end && items[next].key == word)
				items[next++].key = first;
			if (next - first > 1 && (u8)word > TEXT_STEP)
				vector_push(&runs, (struct text_run){ first, next - first,
								      run.depth + TEXT_STEP });
		}
	}
	vector_deinit(&runs);
}
