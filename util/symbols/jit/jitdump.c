#include "symbols/jit/jitdump.h"

#include "base/cursor.h"
#include "base/file.h"
#include "base/int_map.h"

#include <errno.h>
#include <sys/mman.h>

#define JITDUMP_MAGIC 0x4a695444
#define FLAG_CYCLES BIT(0)
#define RECORD_LOAD 0
#define RECORD_MOVE 1
#define RECORD_LINES 2
#define RECORD_FRAMES 4
#define V8_PADDING 0xdeadbeef

/* Loads are indexed by the pages of this size that they touch. */
#define PAGE_BITS 11
/* Later loads that are searched for the end of an answer. One that ends early is still right. */
#define LOOK_AHEAD 64
/* Walking the records brings pages in, which are let go in steps of this size. */
#define RESIDENT_LIMIT (4 * MiB)

struct dump_reader {
	struct jitdump *dump;
	u64_vector code_indexes; /* of each load so far */
	struct int_map load_by_index;
	struct cursor lines;  /* the latest line table, which is for a load that is yet to come */
	struct cursor frames; /* likewise, the latest .eh_frame */
	size_t indexed;	      /* most runtimes never move code, so the map is filled on demand */
};

static void add_load(struct dump_reader *reader, struct jit_load load, u64 code_index)
{
	if (!load.size || load.address > UINT64_MAX - load.size)
		return;
	vector_push(&reader->dump->loads, load);
	vector_push(&reader->code_indexes, code_index);
}

static void read_load(struct dump_reader *reader, struct cursor *record, u64 time)
{
	cursor_bytes(record, 2 * sizeof(u32) + sizeof(u64)); /* pid, tid, the mapping's address */

	const u64 address = cursor_u64(record);
	const u64 size = cursor_u64(record);
	const u64 code_index = cursor_u64(record);
	const char *name = cursor_string(record);
	const u8 *code = cursor_bytes(record, size);
	const u8 *table = reader->lines.at;
	const u64 lines =
		cursor_u64(&reader->lines) == address && table ? table - reader->dump->bytes : 0;

	if (code && cursor_left(&reader->frames))
		vector_push(&reader->dump->frames,
			    (struct jit_frames){ code - reader->dump->bytes,
						 reader->frames.at - reader->dump->bytes, size,
						 cursor_left(&reader->frames) });
	reader->lines = reader->frames = (struct cursor){};
	if (code)
		add_load(reader,
			 (struct jit_load){ address, time, code - reader->dump->bytes, size,
					    arena_strdup(&reader->dump->names, name), lines },
			 code_index);
}

static void read_move(struct dump_reader *reader, struct cursor *record, u64 time)
{
	cursor_bytes(record, 2 * sizeof(u32) + 2 * sizeof(u64)); /* as above, and the old address */

	const u64 address = cursor_u64(record);
	cursor_u64(record); /* the size, again */
	const u64 code_index = cursor_u64(record);

	for (; reader->indexed < reader->code_indexes.count; reader->indexed++)
		*int_map_at(&reader->load_by_index, reader->code_indexes.items[reader->indexed],
			    0) = reader->indexed;

	const u64 *known = int_map_find(&reader->load_by_index, code_index);
	if (!known || record->failed)
		return;

	struct jit_load load = reader->dump->loads.items[*known];
	load.address = address;
	load.time = time;
	add_load(reader, load, code_index);
}

/* The record holds an .eh_frame and then its index, which is of no use for one function. */
static struct cursor read_frames(struct cursor *record)
{
	const u64 size = cursor_u64(record);
	const u64 index_size = cursor_u64(record);

	cursor_u64(record); /* how much of that is in the process's memory too */
	return cursor_slice(record, size - index_size);
}

/* A runtime that was killed leaves half a record at the end, which is no fault. */
static void read_records(struct jitdump *dump, struct cursor *rest)
{
	struct dump_reader reader = { .dump = dump };
	const u8 *resident = dump->bytes;

	while (cursor_left(rest)) {
		const u32 type = cursor_u32(rest);
		const u64 size = cursor_u32(rest);
		const u64 time = cursor_u64(rest);
		struct cursor record = cursor_slice(rest, size - JIT_RECORD_PREFIX_SIZE);

		if (type == RECORD_LOAD)
			read_load(&reader, &record, time);
		else if (type == RECORD_MOVE)
			read_move(&reader, &record, time);
		else if (type == RECORD_LINES)
			reader.lines = record;
		else if (type == RECORD_FRAMES)
			reader.frames = read_frames(&record);
		for (; (size_t)(rest->at - resident) > RESIDENT_LIMIT; resident += RESIDENT_LIMIT)
			madvise((void *)resident, RESIDENT_LIMIT, MADV_DONTNEED);
	}
	vector_deinit(&reader.code_indexes);
	int_map_deinit(&reader.load_by_index);
}

static bool read_dump(struct jitdump *dump)
{
	struct cursor rest = cursor_over(dump->bytes, dump->size, false);
	const u32 magic = cursor_u32(&rest);

	rest.swap = magic == bswap_32(JITDUMP_MAGIC);
	cursor_u32(&rest); /* the version */

	struct cursor header = cursor_slice(&rest, (u64)cursor_u32(&rest) - 3 * sizeof(u32));
	dump->elf_machine = cursor_u32(&header);
	dump->swap = rest.swap;
	dump->is_from_v8 = cursor_u32(&header) == V8_PADDING;
	cursor_bytes(&header, sizeof(u32) + sizeof(u64)); /* pid, time */
	dump->counts_cycles = cursor_u64(&header) & FLAG_CYCLES;
	if (header.failed || (magic != JITDUMP_MAGIC && !rest.swap))
		return false;
	read_records(dump, &rest);
	return true;
}

static int compare_loads(const void *a, const void *b)
{
	const struct jit_load *left = a, *right = b;

	return COMPARE(left->time, right->time) ?: COMPARE(left->offset, right->offset);
}

static void index_pages(struct jitdump *dump)
{
	/* Threads may write their records a little out of order. */
	for (size_t i = 1; i < dump->loads.count; i++) {
		if (dump->loads.items[i - 1].time > dump->loads.items[i].time)
			vector_sort(&dump->loads, compare_loads);
	}
	vector_for_each(load, &dump->loads) {
		const u64 last = (load->address + load->size - 1) >> PAGE_BITS;

		for (u64 page = load->address >> PAGE_BITS; page <= last; page++)
			vector_push(&dump->pages,
				    (struct sort_item){ page, load - dump->loads.items });
	}
	radix_sort(dump->pages.items, dump->pages.count);
}

static enum name_gap map_file(struct jitdump *dump, const char *path)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);

	if (fd < 0)
		return errno == ENOENT ? GAP_NO_JIT_MAP : GAP_UNREADABLE;

	dump->bytes = map_contents(fd, status.st_size);
	if (!dump->bytes)
		return GAP_UNREADABLE;
	dump->size = status.st_size;
	dump->status = status;
	return GAP_NONE;
}

bool jitdump_may_be_growing(const struct dso *dso)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/maps", dso->pid);
	CLEANUP(text_deinit) struct text maps = { 0 };

	return !dso->origin->finished.tv_sec && read_regular(path, &maps) &&
	       strstr(text_string(&maps), dso->path);
}

enum name_gap jitdump_init(struct jitdump *dump, const struct search_context *context,
			   const struct dso *dso)
{
	AUTO_FREE char *rooted = search_rooted(context, dso->path);
	AUTO_FREE char *inside = xasprintf("/proc/%d/root%s", dso->pid, dso->path);

	*dump = (struct jitdump){ 0 };

	const enum name_gap gap = map_file(dump, rooted);
	if (gap != GAP_NONE &&
	    !(host_made(&context->host, dso->origin) && map_file(dump, inside) == GAP_NONE))
		return gap;
	if (!context->options.symfs &&
	    host_check_jit_arrival(&context->host, dso->origin, &dump->status))
		return GAP_LOCAL_JIT_MAP;
	if (!read_dump(dump))
		return GAP_UNREADABLE;
	index_pages(dump);
	return GAP_NONE;
}

void jitdump_deinit(struct jitdump *dump)
{
	if (dump->bytes)
		munmap((void *)dump->bytes, dump->size);
	arena_deinit(&dump->names);
	vector_deinit(&dump->loads);
	vector_deinit(&dump->pages);
	vector_deinit(&dump->frames);
}

static bool covers(const struct jit_load *load, u64 address)
{
	return address - load->address < load->size;
}

struct jit_answer jitdump_find(const struct jitdump *dump, u64 address, u64 time)
{
	const struct sort_item *pages = dump->pages.items;
	const struct jit_load *loads = dump->loads.items;
	const u64 page = address >> PAGE_BITS;
	const size_t now = partition_point(
		dump->pages.count, i,
		pages[i].key < page || (pages[i].key == page && loads[pages[i].id].time <= time));
	struct jit_answer answer = { .until = UINT64_MAX };

	for (size_t i = now; i < dump->pages.count && pages[i].key == page; i++) {
		if (covers(&loads[pages[i].id], address) || i - now == LOOK_AHEAD) {
			answer.until = loads[pages[i].id].time - 1;
			break;
		}
	}
	for (size_t i = now; i-- && pages[i].key == page;) {
		if (covers(&loads[pages[i].id], address)) {
			answer.load = &loads[pages[i].id];
			answer.since = answer.load->time;
			break;
		}
	}
	return answer;
}

struct frame_section jitdump_frames_at(const struct jitdump *dump, u64 offset)
{
	const struct jit_frames *all = dump->frames.items;
	const size_t after = partition_point(dump->frames.count, i, all[i].offset <= offset);

	if (!after || offset - all[after - 1].offset >= all[after - 1].size)
		return (struct frame_section){ cursor_over(NULL, 0, false) };

	const struct jit_frames *frames = &all[after - 1];
	return (struct frame_section){
		.bytes = cursor_over(dump->bytes + frames->table, frames->table_size, dump->swap),
		.address = frames->offset + roundup((u64)frames->size, sizeof(u64)),
		.word_size = sizeof(u64),
		.is_eh_frame = true,
	};
}

void symtab_add_jitdump(struct symtab *symtab, const struct jitdump *dump, bool by_offset)
{
	vector_reserve(&symtab->symbols, dump->loads.count);
	vector_for_each(load, &dump->loads) {
		const u64 start = by_offset ? load->offset : load->address;

		symtab_add(symtab, start, start + load->size, load->name, STT_FUNC);
	}
	symtab->source = FROM_JIT;
}
