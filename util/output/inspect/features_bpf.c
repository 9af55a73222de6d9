/* The features that list the BPF programs which were loaded, and their type information. */
#include "base/escape.h"
#include "output/inspect/features.h"

#define TAG_SIZE 8

/* Offsets in the kernel's struct bpf_prog_info. Its pointers are stored as offsets. */
enum {
	INFO_ID = 4,
	INFO_NAME = 64,
	INFO_FUNCTION_COUNT = 104,
	INFO_ADDRESSES = 112,
	INFO_LENGTHS = 120,
	INFO_BTF_ID = 128,
	INFO_FUNCTION_RECORD_SIZE = 132,
	INFO_FUNCTION_RECORDS = 136,
	INFO_TAG_COUNT = 180,
	INFO_TAGS = 184,
};

/* Offsets in struct btf_header. Its two sections are placed from the end of the header. */
enum {
	BTF_HEADER_SIZE = 4,
	BTF_TYPES = 8,
	BTF_STRINGS = 16,
};

struct program {
	struct cursor info, arrays;
	struct cursor btf; /* empty if it has none */
};

static struct cursor from(struct cursor bytes, u64 offset)
{
	cursor_bytes(&bytes, offset);
	return bytes;
}

static u32 u32_at(struct cursor bytes, u64 offset)
{
	bytes = from(bytes, offset);
	return cursor_u32(&bytes);
}

static struct cursor item_of(const struct program *program, size_t pointer, u32 index, u32 size)
{
	struct cursor field = from(program->info, pointer);

	return from(from(program->arrays, cursor_u64(&field)), (u64)index * size);
}

static struct cursor find_btf(const struct header *header, u32 wanted)
{
	struct cursor section = header_feature(header, FEATURE_BPF_BTF);

	for_each_listed(&section) {
		const u32 id = cursor_u32(&section);
		const struct cursor btf = cursor_slice(&section, cursor_u32(&section));

		if (id == wanted)
			return btf;
	}
	return cursor_over(NULL, 0, false);
}

/* A type has a name, a word with its kind and its number of members, a size, and then more. */
static void skip_btf_type(struct cursor *types)
{
	/* By kind: the words that follow the common three, once and for each member. */
	static const struct {
		u8 once, each;
	} extra[32] = {
		[1] = { 1, 0 },	 [3] = { 3, 0 },  [4] = { 0, 3 },  [5] = { 0, 3 },  [6] = { 0, 2 },
		[13] = { 0, 2 }, [14] = { 1, 0 }, [15] = { 0, 3 }, [17] = { 1, 0 }, [19] = { 0, 3 }
	};
	const u32 info = u32_at(*types, sizeof(u32));
	const u32 kind = info >> 24 & 31, members = (u16)info;

	cursor_array(types, 3 + extra[kind].once + extra[kind].each * members, sizeof(u32));
}

static const char *btf_type_name(struct cursor btf, u32 type)
{
	const struct cursor body = from(btf, u32_at(btf, BTF_HEADER_SIZE));
	struct cursor types = from(body, u32_at(btf, BTF_TYPES));

	for (u32 id = 1; id < type && !types.failed; id++)
		skip_btf_type(&types);

	struct cursor name = from(from(body, u32_at(btf, BTF_STRINGS)), cursor_u32(&types));
	return cursor_string(&name);
}

/* The name under which the kernel lists the function. */
static void add_function_name(struct text *out, const struct program *program, u32 index)
{
	struct cursor tag = item_of(program, INFO_TAGS, index, TAG_SIZE);
	struct cursor own = from(program->info, INFO_NAME);
	const struct cursor record = item_of(program, INFO_FUNCTION_RECORDS, index,
					     u32_at(program->info, INFO_FUNCTION_RECORD_SIZE));
	const char *name = "F";

	text_add(out, "bpf_prog_");
	for (unsigned i = 0; i < TAG_SIZE; i++)
		text_add_hex(out, cursor_u8(&tag), 2);
	if (cursor_left(&program->btf))
		name = btf_type_name(program->btf, u32_at(record, sizeof(u32)));
	else if (u32_at(program->info, INFO_FUNCTION_COUNT) == 1)
		name = cursor_string(&own);
	text_add(out, *name ? "_" : "");
	text_add_escaped(out, name);
}

static void add_program(struct text *out, const struct program *program)
{
	const u32 count = u32_at(program->info, INFO_FUNCTION_COUNT);

	if (count != u32_at(program->info, INFO_TAG_COUNT) ||
	    count > cursor_left(&program->arrays) / TAG_SIZE)
		return;
	text_printf(out, "# bpf_prog_info %" PRIu32 ":%c", u32_at(program->info, INFO_ID),
		    count == 1 ? ' ' : '\n');
	for (u32 i = 0; i < count; i++) {
		struct cursor address = item_of(program, INFO_ADDRESSES, i, sizeof(u64));
		struct cursor length = item_of(program, INFO_LENGTHS, i, sizeof(u32));

		if (count > 1)
			text_printf(out, "# \tsub_prog %" PRIu32 ": ", i);
		add_function_name(out, program, i);
		text_printf(out, " addr 0x%" PRIx64 " size %" PRIu32 "\n", cursor_u64(&address),
			    cursor_u32(&length));
	}
}

void describe_bpf_programs(struct text *out, const struct header *header, struct cursor *section)
{
	if (!u32_at(*section, 0))
		text_add(out, "# bpf_prog_info empty\n");
	for_each_listed(section) {
		const u32 info_size = cursor_u32(section), arrays_size = cursor_u32(section);
		struct program program;

		cursor_u64(section); /* which arrays there are */
		program.info = cursor_slice(section, info_size);
		program.arrays = cursor_slice(section, arrays_size);
		program.btf = find_btf(header, u32_at(program.info, INFO_BTF_ID));
		add_program(out, &program);
	}
}

void describe_bpf_types(struct text *out, const struct header *header UNUSED,
			struct cursor *section)
{
	if (!u32_at(*section, 0))
		text_add(out, "# btf info empty\n");
	for_each_listed(section) {
		text_printf(out, "# btf info of id %" PRIu32 "\n", cursor_u32(section));
		cursor_bytes(section, cursor_u32(section));
	}
}
