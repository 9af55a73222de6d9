#include "symbols/code/function_code.h"

#include "base/text.h"
#include "symbols/jit/jitdump.h"
#include "symbols/names/demangle.h"

static const char *why_no_code(struct binary *binary)
{
	switch (binary_dso(binary)->kind) {
	case DSO_KERNEL:
		return "no vmlinux of the recorded kernel was found; name one with --vmlinux";
	case DSO_MODULE:
		return "the module's file was not found";
	case DSO_JIT:
		return "a JIT map has names but no code; record with `-k mono` and a jitdump";
	case DSO_KSYMBOL:
		return "the kernel made this code while it ran, and no file has it";
	default:
		return "the file that ran was not found, only its symbols";
	}
}

/* The section of that name; or, without a name, the section of code that has the address. */
static Elf_Scn *find_section(Elf *elf, const char *name, u64 address, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS)
			continue;
		if (name ? string_equal(elf_strptr(elf, names, header->sh_name) ?: "", name)
			 : (header->sh_flags & SHF_EXECINSTR) &&
				    address - header->sh_addr < header->sh_size)
			return section;
	}
	return NULL;
}

/* Keeps the relocations of one section that apply to a range of addresses. */
static void read_blanks(struct function_code *code, const char *name, u64 start, u64 size)
{
	GElf_Shdr header;

	code->reader = relocations_in(code->elf, find_section(code->elf, name, 0, &header));
	for (struct relocation each; relocations_next(&code->reader, &each);) {
		if (each.offset - start < size) {
			int_map_at(&code->blank_at, each.offset, code->blanks.count);
			vector_push(&code->blanks, each);
		}
	}
}

static struct error *find_in_elf(struct function_code *code, const struct elf_image *image)
{
	u64 offset = code->symbol->start;
	GElf_Ehdr header;
	GElf_Shdr section;

	code->elf = elf_image_open(image);
	if (!gelf_getehdr(code->elf, &header) ||
	    !binary_elf_address(code->binary, code->symbol->start, &code->address))
		return error_new("it is not in the code of '%s'", image->path);
	code->elf_machine = header.e_machine;
	code->unlinked = header.e_type == ET_REL;
	code->path = image->path;

	if (dso_in_kernel(binary_dso(code->binary)))
		offset = find_section(code->elf, code->unlinked ? ".text" : NULL, code->address,
				      &section)
				 ? section.sh_offset + (code->address - section.sh_addr)
				 : UINT64_MAX;
	if (offset >= image->size || code->symbol->end <= code->symbol->start)
		return error_new("it is not in the code of '%s'", image->path);
	code->bytes = image->bytes + offset;
	code->size = MIN(code->symbol->end - code->symbol->start, image->size - offset);

	/* Rust, and C built with -fno-plt, call functions through the GOT. */
	if (code->unlinked)
		read_blanks(code, ".rela.text", code->address, code->size);
	else if (find_section(code->elf, ".got", 0, &section))
		read_blanks(code, ".rela.dyn", section.sh_addr, section.sh_size);
	return NULL;
}

static struct error *find_in_jitdump(struct function_code *code, const struct jitdump *dump)
{
	vector_for_each(load, &dump->loads) {
		if (load->offset == code->symbol->start) {
			code->bytes = dump->bytes + load->offset;
			code->size = load->size;
			code->address = load->address;
			code->elf_machine = dump->elf_machine;
			code->path = binary_dso(code->binary)->path;
			code->dump = dump;
			code->load = load;
			return NULL;
		}
	}
	return error_new("it is not in the jitdump");
}

struct error *function_code_init(struct function_code *code, struct binary *binary,
				 const struct symbol *symbol, struct arena *names)
{
	const struct elf_image *image = binary_code(binary);
	const struct jitdump *dump =
		binary_dso(binary)->kind == DSO_JITDUMP ? binary_timed_jitdump(binary) : NULL;

	*code = (struct function_code){ .binary = binary, .symbol = symbol, .names = names };
	if (dump)
		return find_in_jitdump(code, dump);
	return image ? find_in_elf(code, image) : error_new("%s", why_no_code(binary));
}

void function_code_deinit(struct function_code *code)
{
	elf_end(code->elf);
	vector_deinit(&code->blanks);
	int_map_deinit(&code->blank_at);
}

static bool dso_address(const struct function_code *code, u64 address, u64 *in_dso)
{
	if (!code->dump)
		return binary_dso_address(code->binary, address, in_dso);

	/* What was there when this function was generated. */
	const struct jit_load *load = jitdump_find(code->dump, address, code->load->time).load;

	if (load)
		*in_dso = load->offset + (address - load->address);
	return load;
}

static struct reference name_of_address(const struct function_code *code, u64 address)
{
	const struct symtab *symtab = binary_symtab(code->binary);
	const struct symbol *symbol = code->symbol;
	u64 in_dso = symbol->start + (address - code->address);

	if (address - code->address >= code->size)
		symbol = dso_address(code, address, &in_dso) ? symtab_find(symtab, in_dso) : NULL;
	if (!symbol)
		return (struct reference){};
	return (struct reference){ symtab_name(symtab, symbol), in_dso - symbol->start, symbol };
}

static const struct relocation *blank_within(const struct function_code *code, u64 start, u64 size)
{
	for (u64 i = 0; i < size; i++) {
		const u64 *index = int_map_find(&code->blank_at, start + i);

		if (index)
			return &code->blanks.items[*index];
	}
	return NULL;
}

static struct reference name_of_import(const struct function_code *code,
				       const struct relocation *blank, u64 offset)
{
	const char *name = relocation_name(&code->reader, blank);
	CLEANUP(text_deinit) struct text shown = {};

	if (!name)
		return (struct reference){};
	if (!demangle(&shown, name, DEMANGLE_FULL))
		text_add(&shown, name);
	return (struct reference){ arena_string(code->names, shown.items, shown.count), offset,
				   NULL };
}

static struct reference name_in_got(const struct function_code *code, const struct relocation *slot)
{
	const u32 local = code->elf_machine == EM_X86_64 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE;

	return slot->type == local ? name_of_address(code, slot->addend)
				   : name_of_import(code, slot, 0);
}

static struct reference name_in_module(const struct function_code *code, u64 end,
				       const struct relocation *blank,
				       struct instruction *instruction)
{
	/* x86 counts from the end of the instruction, and the addend makes up for that. */
	const bool from_end =
		code->elf_machine == EM_X86_64 && instruction->target_kind != TARGET_NONE;

	instruction->target = 0;
	if (instruction->target_kind == TARGET_NONE)
		instruction->target_kind = TARGET_DATA;
	return name_of_import(code, blank, blank->addend + (from_end ? end - blank->offset : 0));
}

struct reference function_code_reference(const struct function_code *code, u64 address,
					 struct instruction *instruction)
{
	const struct relocation *blank;

	if (code->unlinked && (blank = blank_within(code, address, instruction->size)))
		return name_in_module(code, address + instruction->size, blank, instruction);
	if (instruction->target_kind == TARGET_NONE)
		return (struct reference){};
	if (!code->unlinked && (blank = blank_within(code, instruction->target, 1)))
		return name_in_got(code, blank);
	return name_of_address(code, instruction->target);
}
