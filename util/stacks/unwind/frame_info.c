#include "stacks/unwind/frame_info.h"

#include "symbols/dwarf/sections.h"

#include <dwarf.h>

/* A section that has no index in the file, and gets one here. */
struct listed_frames {
	struct frame_section section;
	frame_ranges ranges; /* by address */
};

/* The table in .eh_frame_hdr: for each FDE, the address of its code and its own. */
struct linker_index {
	struct frame_section section; /* .eh_frame */
	u64 base;		      /* what the addresses are relative to */
	const u8 *pairs;
	size_t count;
};

struct frame_info {
	struct binary *binary;
	struct linker_index index;
	struct listed_frames eh_frame; /* empty if there is an index */

	bool sought_debug_frame;
	struct debug_file debug_file;
	struct listed_frames debug_frame;
};

static int compare_ranges(const void *left, const void *right)
{
	const struct frame_range *a = left, *b = right;

	return COMPARE(a->address, b->address) ?: COMPARE(b->offset, a->offset);
}

static struct listed_frames list_frames(struct frame_section section)
{
	struct listed_frames listed = { section, frame_ranges_of(&section) };

	vector_sort(&listed.ranges, compare_ranges);
	return listed;
}

static bool entry_covers(const struct frame_section *section, u64 offset, u64 address,
			 struct frame_entry *entry)
{
	return frame_entry_at(section, offset, entry) && address - entry->address < entry->size;
}

static bool find_listed(const struct listed_frames *listed, u64 address, struct frame_entry *entry)
{
	const struct frame_range *ranges = listed->ranges.items;
	const size_t after = partition_point(listed->ranges.count, i, ranges[i].address <= address);

	return after && entry_covers(&listed->section, ranges[after - 1].offset, address, entry);
}

/* Empty unless the file has one, in the encoding that every linker uses. */
static struct linker_index read_index(const struct elf_file *code)
{
	const struct frame_section whole = { elf_file_cursor_at(code, code->eh_frame_hdr),
					     code->eh_frame_hdr, code->word_size };
	struct cursor header = whole.bytes;
	const u8 version = cursor_u8(&header);
	const u8 section_encoding = cursor_u8(&header);
	const u8 count_encoding = cursor_u8(&header);
	const u8 pair_encoding = cursor_u8(&header);
	const u64 eh_frame = frame_read_pointer(&whole, &header, section_encoding);
	const u64 count = frame_read_pointer(&whole, &header, count_encoding);
	const u8 *pairs = cursor_array(&header, count, 2 * sizeof(s32));

	if (!pairs || version != 1 || pair_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
		return (struct linker_index){};
	return (struct linker_index){
		.section = { elf_file_cursor_at(code, eh_frame), eh_frame, code->word_size, true },
		.base = code->eh_frame_hdr,
		.pairs = pairs,
		.count = count,
	};
}

static u64 index_word(const struct linker_index *index, size_t position)
{
	return index->base +
	       (s32)load_u32(index->pairs + position * sizeof(s32), index->section.bytes.swap);
}

static bool find_indexed(const struct linker_index *index, u64 address, struct frame_entry *entry)
{
	const size_t after = partition_point(index->count, i, index_word(index, 2 * i) <= address);

	return after && entry_covers(&index->section,
				     index_word(index, 2 * after - 1) - index->section.address,
				     address, entry);
}

struct frame_info *frame_info_create(struct binary *binary)
{
	const struct elf_file *code = binary_code(binary);
	struct frame_info *info = xcalloc(1, sizeof(*info));

	info->binary = binary;
	info->index = read_index(code);
	if (!info->index.count)
		info->eh_frame = list_frames(eh_frame_of(code));
	return info;
}

void frame_info_destroy(struct frame_info *info)
{
	if (!info)
		return;
	vector_deinit(&info->eh_frame.ranges);
	vector_deinit(&info->debug_frame.ranges);
	debug_file_deinit(&info->debug_file);
	free(info);
}

bool frame_info_in_eh_frame(struct frame_info *info, u64 address, struct frame_entry *entry)
{
	return find_indexed(&info->index, address, entry) ||
	       find_listed(&info->eh_frame, address, entry);
}

static void load_debug_frame(struct frame_info *info)
{
	const struct elf_file *code = binary_code(info->binary);
	struct debug_file *file = &info->debug_file;

	debug_file_init(file, code, "");
	if (!file->stored[DEBUG_FRAME].span.size)
		debug_file_init(file, binary_debug(info->binary), "");
	debug_file_load(file, DEBUG_FRAME);
	info->debug_frame = list_frames((struct frame_section){
		.bytes = debug_file_cursor(file, DEBUG_FRAME, 0), .word_size = code->word_size });
}

bool frame_info_in_debug_frame(struct frame_info *info, u64 address, struct frame_entry *entry)
{
	if (!info->sought_debug_frame)
		load_debug_frame(info);
	info->sought_debug_frame = true;
	return find_listed(&info->debug_frame, address, entry);
}

bool frame_info_in_section(const struct frame_section *section, u64 address,
			   struct frame_entry *entry)
{
	struct listed_frames listed = list_frames(*section);
	const bool found = find_listed(&listed, address, entry);

	vector_deinit(&listed.ranges);
	return found;
}
