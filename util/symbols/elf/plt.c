#include "symbols/elf/plt.h"

#include "base/int_map.h"
#include "base/sort.h"
#include "symbols/elf/relocations.h"

struct plt {
	struct symtab *symtab;
	size_t settled; /* how many of its symbols were there before, sorted */
	const struct elf_file *file;
	const struct layout *layout;
};

/* The function that a relocation refers to, or "". One without a symbol points at an ifunc. */
static const char *target_of(const struct plt *plt, const struct relocations *relocations,
			     const struct relocation *relocation)
{
	const struct symbol *symbols = plt->symtab->symbols.items;
	u64 start;

	if (relocation->symbol)
		return relocation_name(relocations, relocation);
	if (!relocation->addend || !layout_from_elf(plt->layout, 0, relocation->addend, &start))
		return "";

	const size_t at = partition_point(plt->settled, i, symbols[i].start < start);
	return at < plt->settled && symbols[at].start == start
		       ? symtab_raw_name(plt->symtab, &symbols[at])
		       : "";
}

static void add_entry(const struct plt *plt, u64 offset, u64 size, const char *target)
{
	CLEANUP(text_deinit) struct text name = { 0 };

	if (*target)
		text_add(&name, target);
	else
		text_printf(&name, "offset_%#" PRIx64, offset);
	text_add(&name, "@plt");
	symtab_add(plt->symtab, offset, offset + size,
		   arena_string(&plt->symtab->names, name.items, name.count), STT_FUNC);
}

static u64 x86_entry_size(const struct elf_section *section)
{
	const u64 size = section->header.sh_entsize;

	return size == 8 || size == 16 ? size : section->header.sh_addralign == 8 ? 8 : 16;
}

static bool skip_opcode(struct cursor *code, const char *opcode)
{
	const size_t length = strlen(opcode);

	return cursor_left(code) >= length && !memcmp(code->at, opcode, length) &&
	       cursor_bytes(code, length);
}

/* The address of the GOT slot that an x86-64 stub jumps through, or 0. */
static u64 slot_of_stub(const struct elf_section *section, u64 offset, u64 size)
{
	struct cursor code = cursor_over(section->bytes + offset, size, BYTE_ORDER == BIG_ENDIAN);

	skip_opcode(&code, "\xf3\x0f\x1e\xfa"); /* endbr64 */
	if (skip_opcode(&code, "\x41\xbb"))	/* mov $index, %r11d */
		cursor_u32(&code);
	skip_opcode(&code, "\xf2");	     /* bnd */
	if (!skip_opcode(&code, "\xff\x25")) /* jmp *displacement(%rip) */
		return 0;

	const s32 displacement = (s32)cursor_u32(&code);
	return section->header.sh_addr + (code.at - section->bytes) + displacement;
}

struct stub {
	u64 offset, size;
	const char *target;
};

struct stubs {
	VECTOR(struct stub) all;
	struct int_map by_slot;
	size_t named;
};

static void add_stub(struct stubs *stubs, u64 slot, u64 offset, u64 size)
{
	int_map_at(&stubs->by_slot, slot, stubs->all.count);
	vector_push(&stubs->all, (struct stub){ offset, size, NULL });
}

static void find_x86_64_stubs(struct stubs *stubs, const struct elf_section *section)
{
	const u64 size = x86_entry_size(section);

	for (u64 offset = 0; offset + size <= section->header.sh_size; offset += size) {
		const u64 slot = slot_of_stub(section, offset, size);

		if (slot)
			add_stub(stubs, slot, section->header.sh_offset + offset, size);
	}
}

/* 0 outside the section. Instructions are little-endian in either kind of file. */
static u32 aarch64_instruction(const struct elf_section *section, u64 index)
{
	return index < section->header.sh_size / sizeof(u32)
		       ? load_u32(section->bytes + index * sizeof(u32), BYTE_ORDER == BIG_ENDIAN)
		       : 0;
}

/* A stub is `adrp x16; ldr x17; add x16; br x17`, and branch protection adds to that. */
static void find_aarch64_stubs(struct stubs *stubs, const struct elf_section *section)
{
	const u32 adrp_x16 = 0x90000010, adrp_mask = 0x9f00001f;
	const u32 ldr_x17 = 0xf9400211, ldr_mask = 0xffc003ff;
	const u32 bti_c = 0xd503245f, nop = 0xd503201f, br_x17 = 0xd61f0220;
	const u32 saves_link = 0xa9bf7bf0; /* in the header, which calls the resolver */

	for (u64 at = 0; at < section->header.sh_size / sizeof(u32); at++) {
		const u32 before = aarch64_instruction(section, at - 1);
		const u32 adrp = aarch64_instruction(section, at);
		const u32 ldr = aarch64_instruction(section, at + 1);

		if ((adrp & adrp_mask) != adrp_x16 || (ldr & ldr_mask) != ldr_x17 ||
		    before == saves_link)
			continue;

		const u64 page = (section->header.sh_addr + at * sizeof(u32)) >> 12;
		const s32 pages = (s32)((adrp >> 5) << 13 | (adrp >> 29 & 3) << 11) >> 11;
		const u64 first = at - (before == bti_c);
		u64 end = at + 4;

		end += aarch64_instruction(section, end) == br_x17; /* after an authentication */
		while (aarch64_instruction(section, end) == nop)
			end++;
		add_stub(stubs, ((page + pages) << 12) + (ldr >> 10 & 0xfff) * sizeof(u64),
			 section->header.sh_offset + first * sizeof(u32),
			 (end - first) * sizeof(u32));
	}
}

static void name_stubs(const struct plt *plt, struct stubs *stubs, const char *section)
{
	const struct relocations relocations =
		relocations_in(plt->file, elf_file_section(plt->file, section));

	/* Backwards, since the many relative relocations come first. */
	for (size_t i = relocations.count; i-- && stubs->named < stubs->all.count;) {
		const struct relocation relocation = relocation_at(&relocations, i);
		const u64 *index = int_map_find(&stubs->by_slot, relocation.offset);

		if (index && !stubs->all.items[*index].target) {
			stubs->all.items[*index].target = target_of(plt, &relocations, &relocation);
			stubs->named++;
		}
	}
}

/* Linkers lay the stubs out in many ways, but the slot that each jumps through tells its name. */
static void add_entries_by_slot(const struct plt *plt,
				void (*find_stubs)(struct stubs *, const struct elf_section *))
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	struct stubs stubs = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		const struct elf_section *section = elf_file_section(plt->file, sections[i]);

		if (section)
			find_stubs(&stubs, section);
	}
	name_stubs(plt, &stubs, ".rela.plt");
	name_stubs(plt, &stubs, ".rela.dyn");
	vector_for_each(stub, &stubs.all)
		add_entry(plt, stub->offset, stub->size, stub->target ?: "");
	vector_deinit(&stubs.all);
	int_map_deinit(&stubs.by_slot);
}

struct plt_shape {
	u64 header, entry;
};

static struct plt_shape shape_of(u16 machine, const struct elf_section *section)
{
	switch (machine) {
	case EM_386:
		return (struct plt_shape){ x86_entry_size(section), x86_entry_size(section) };
	case EM_ARM:
		return (struct plt_shape){ 20, 12 };
	case EM_LOONGARCH:
	case EM_RISCV:
		return (struct plt_shape){ 32, 16 };
	case EM_SPARC:
		return (struct plt_shape){ 48, 12 };
	case EM_SPARCV9:
		return (struct plt_shape){ 128, 32 };
	default:
		return (struct plt_shape){ section->header.sh_entsize, section->header.sh_entsize };
	}
}

/* On other processors the stubs are in the order of their slots. */
static void add_entries_in_order(const struct plt *plt, const struct elf_section *section)
{
	const struct plt_shape shape = shape_of(plt->file->header.e_machine, section);
	const struct relocations relocations =
		relocations_in(plt->file, elf_file_section(plt->file, ".rela.plt")
						  ?: elf_file_section(plt->file, ".rel.plt"));
	const u64 size = section->header.sh_size;
	AUTO_FREE struct sort_item *order = xcalloc(relocations.count, sizeof(*order));

	for (size_t i = 0; i < relocations.count; i++)
		order[i] = (struct sort_item){ relocation_at(&relocations, i).offset, i };
	radix_sort(order, relocations.count);

	u64 offset = relocations.count * shape.entry == size ? 0 : shape.header;
	for (size_t i = 0; i < relocations.count && offset < size && shape.entry; i++) {
		const struct relocation relocation = relocation_at(&relocations, order[i].id);

		add_entry(plt, section->header.sh_offset + offset, shape.entry,
			  target_of(plt, &relocations, &relocation));
		offset += shape.entry;
	}
}

void symtab_add_plt(struct symtab *symtab, const struct elf_file *code, const struct layout *layout)
{
	const struct plt plt = { symtab, symtab->symbols.count, code, layout };
	const struct elf_section *section = elf_file_section(code, ".plt");

	if (section)
		symtab_add(symtab, section->header.sh_offset,
			   section->header.sh_offset + section->header.sh_size, ".plt", STT_FUNC);
	if (code->header.e_machine == EM_X86_64)
		add_entries_by_slot(&plt, find_x86_64_stubs);
	else if (code->header.e_machine == EM_AARCH64)
		add_entries_by_slot(&plt, find_aarch64_stubs);
	else if (section)
		add_entries_in_order(&plt, elf_file_section(code, ".plt.sec") ?: section);
}
