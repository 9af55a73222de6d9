#include "symbols/source/source_jit.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "base/text.h"

/* V8 adds the size of an ELF header to each address, for the files that `perf inject` makes. */
#define V8_ADDRESS_BIAS 0x40
/* The V8 of Node.js 20 writes file names after freeing them, which spoils their first bytes. */
#define V8_SPOILT_BYTES 16
#define SAME_FILE "\xff"
#define RECORD_ALIGNMENT 8

struct jit_row {
	u64 offset;
	struct source_frame frame;
};

typedef VECTOR(struct jit_row) jit_row_vector;

/* From a name such as `JS:*spin /app/spin.js:1:14`; NULL if it has another form. */
static const char *v8_script(const char *name, struct arena *arena)
{
	const char *blank = strstr(name, " /") ?: strrchr(name, ' ');
	const char *column = blank ? strrchr(blank, ':') : NULL;
	const char *line = column ? memrchr(blank, ':', column - blank) : NULL;

	return line ? arena_string(arena, blank + 1, line - blank - 1) : NULL;
}

static bool is_readable_path(const char *path)
{
	CLEANUP(text_deinit) struct text shown = {};

	text_add_escaped(&shown, path);
	return shown.count == strlen(path) && strpbrk(path, "/:");
}

/* The function's own script is known by its length and its end. NULL for another, spoilt name. */
static const char *read_v8_file(struct cursor *table, const char *script)
{
	const size_t length = script ? strlen(script) : 0;
	const size_t spoilt = MIN(length, V8_SPOILT_BYTES);
	struct cursor as_script = *table;
	const char *bytes = cursor_bytes(&as_script, length + 1);
	const char *written = cursor_string(table);
	const bool readable = is_readable_path(written);

	if (script && bytes && !memcmp(bytes + spoilt, script + spoilt, length + 1 - spoilt) &&
	    (!readable || spoilt < length)) {
		*table = as_script;
		return script;
	}
	return readable ? written : NULL;
}

/* Fails unless the whole table makes sense. */
static bool read_rows(const struct jitdump *dump, const struct jit_load *load, jit_row_vector *rows,
		      struct arena *arena)
{
	const u8 *body = dump->bytes + load->lines;
	const u32 size = load_u32(body - JIT_RECORD_PREFIX_SIZE + sizeof(u32), dump->swap);
	struct cursor table = cursor_over(body, size - JIT_RECORD_PREFIX_SIZE, dump->swap);
	const u64 start = cursor_u64(&table) + (dump->is_from_v8 ? V8_ADDRESS_BIAS : 0);
	const char *name = load->name;
	const char *script = dump->is_from_v8 ? v8_script(name, arena) : NULL;
	struct jit_row row = {};

	rows->count = 0;
	for (u64 left = cursor_u64(&table); left; left--) {
		const u64 offset = cursor_u64(&table) - start;

		row.frame.line = cursor_u32(&table);
		cursor_u32(&table); /* the column or discriminator */

		const char *file =
			dump->is_from_v8 ? read_v8_file(&table, script) : cursor_string(&table);

		if (table.failed || !file || offset < row.offset || offset > load->size)
			return false;
		row.offset = offset;
		row.frame.file = string_equal(file, SAME_FILE) ? row.frame.file : file;
		vector_push(rows, row);
	}
	/* Other runtimes add other biases, so only a table that starts at 0 is trusted. */
	return cursor_left(&table) < RECORD_ALIGNMENT && rows->count &&
	       (dump->is_from_v8 || !rows->items[0].offset);
}

static struct source_chain find_row(const jit_row_vector *rows, u64 offset, struct arena *arena)
{
	const size_t after = partition_point(rows->count, i, rows->items[i].offset <= offset);

	if (!after)
		return (struct source_chain){};
	return (struct source_chain){
		arena_copy(arena, &rows->items[after - 1].frame, sizeof(struct source_frame)), 1
	};
}

void answer_from_jitdump(const struct jitdump *dump, struct sort_item *items, size_t count,
			 struct source_query *queries, struct arena *arena)
{
	jit_row_vector rows = {};

	for (size_t i = 0; i < count; i++)
		items[i].key = queries[items[i].id].address;
	radix_sort(items, count);

	vector_for_each(load, &dump->loads) {
		const size_t first = partition_point(count, i, items[i].key < load->offset);
		const size_t end =
			partition_point(count, i, items[i].key < load->offset + load->size);

		if (first == end || !load->lines || !read_rows(dump, load, &rows, arena))
			continue;
		for (size_t at = first; at < end; at++)
			queries[items[at].id].answer =
				find_row(&rows, items[at].key - load->offset, arena);
	}
	vector_deinit(&rows);
}
