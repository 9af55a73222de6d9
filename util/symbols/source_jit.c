#include "symbols/source_jit.h"

#include "base/cursor.h"
#include "base/text.h"

/* V8 adds the size of an ELF header to each address, for the files that `perf inject` makes. */
#define V8_ADDRESS_BIAS 0x40
#define SAME_FILE "\xff"

/* The row for an offset in the function: the last that starts at or before it. */
static struct source_frame find_line(const struct jitdump *dump, const struct jit_load *load,
				     u64 offset)
{
	struct cursor table =
		cursor_over(dump->bytes + load->lines, load->offset - load->lines, dump->swap);
	const u64 start = cursor_u64(&table) + (dump->is_from_v8 ? V8_ADDRESS_BIAS : 0);
	const u64 count = cursor_u64(&table);
	struct source_frame found = {};

	for (u64 i = 0; i < count; i++) {
		const u64 from = cursor_u64(&table) - start;
		const u32 line = cursor_u32(&table);

		cursor_u32(&table); /* the column or discriminator */

		const char *file = cursor_string(&table);

		/* Other runtimes add other sizes, so only a table that starts at 0 is trusted. */
		if (table.failed || from > offset || (i == 0 && from && !dump->is_from_v8))
			break;
		found.line = line;
		found.file = string_equal(file, SAME_FILE) ? found.file : file;
	}
	return found;
}

void answer_from_jitdump(const struct jitdump *dump, struct sort_item *items, size_t count,
			 struct source_query *queries, struct arena *arena)
{
	for (size_t i = 0; i < count; i++)
		items[i].key = queries[items[i].id].address;
	radix_sort(items, count);

	vector_for_each(load, &dump->loads) {
		if (!load->lines)
			continue;
		for (size_t at = partition_point(count, i, items[i].key < load->offset);
		     at < count && items[at].key - load->offset < load->size; at++) {
			const struct source_frame frame =
				find_line(dump, load, items[at].key - load->offset);

			if (frame.file)
				queries[items[at].id].answer = (struct source_chain){
					arena_copy(arena, &frame, sizeof(frame)), 1
				};
		}
	}
}
