#include "symbols/code/function_code.h"

#include "base/text.h"
#include "symbols/jit/jitdump.h"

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

/* The file offset of an ELF address in a kernel, or in the .text of a module; else UINT64_MAX. */
static u64 offset_in_kernel(const struct elf_file *file, u64 address)
{
	vector_for_each(section, &file->sections) {
		const GElf_Shdr *header = &section->header;

		if (section->bytes && header->sh_flags & SHF_EXECINSTR &&
		    address - header->sh_addr < header->sh_size &&
		    (file->header.e_type != ET_REL || string_equal(section->name, ".text")))
			return header->sh_offset + (address - header->sh_addr);
	}
	return UINT64_MAX;
}

/* Keeps the relocations of one section that apply to a range of addresses. */
static void read_blanks(struct function_code *code, const struct elf_file *file, const char *name,
			u64 start, u64 size)
{
	code->relocations = relocations_in(file, elf_file_section(file, name));
	for (size_t i = 0; i < code->relocations.count; i++) {
		const u64 offset = relocation_at(&code->relocations, i).offset;

		if (offset - start < size)
			int_map_at(&code->blank_at, offset, i);
	}
}

static struct error *find_in_elf(struct function_code *code, const struct elf_file *file)
{
	const struct symbol *symbol = code->symbol;
	const bool is_placed = binary_elf_address(code->binary, symbol->start, &code->address);
	const u64 offset = dso_in_kernel(binary_dso(code->binary))
				   ? offset_in_kernel(file, code->address)
				   : symbol->start;

	if (!is_placed || offset >= file->size || symbol->end <= symbol->start)
		return error_new("it is not in the code of '%s'", file->path);
	code->elf_machine = file->header.e_machine;
	code->unlinked = file->header.e_type == ET_REL;
	code->path = file->path;
	code->bytes = file->bytes + offset;
	code->size = MIN(symbol->end - symbol->start, file->size - offset);

	/* Rust, and C built with -fno-plt, call functions through the GOT. */
	const struct elf_section *got = elf_file_section(file, ".got");
	if (code->unlinked)
		read_blanks(code, file, ".rela.text", code->address, code->size);
	else if (got)
		read_blanks(code, file, ".rela.dyn", got->header.sh_addr, got->header.sh_size);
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
	const struct elf_file *file = binary_code(binary);
	const struct jitdump *dump =
		binary_dso(binary)->kind == DSO_JITDUMP ? binary_timed_jitdump(binary) : NULL;

	*code = (struct function_code){ .binary = binary, .symbol = symbol, .names = names };
	if (dump)
		return find_in_jitdump(code, dump);
	return file ? find_in_elf(code, file) : error_new("%s", why_no_code(binary));
}

void function_code_deinit(struct function_code *code)
{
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

static bool find_blank(const struct function_code *code, u64 start, u64 size,
		       struct relocation *blank)
{
	for (u64 i = 0; i < size; i++) {
		const u64 *index = int_map_find(&code->blank_at, start + i);

		if (index) {
			*blank = relocation_at(&code->relocations, *index);
			return true;
		}
	}
	return false;
}

static struct reference name_of_import(const struct function_code *code,
				       const struct relocation *blank, u64 offset)
{
	const char *raw = relocation_name(&code->relocations, blank);

	if (!*raw)
		return (struct reference){};

	AUTO_FREE char *shown = symtab_spell(binary_symtab(code->binary), raw);
	return (struct reference){ shown ? arena_strdup(code->names, shown) : raw, offset };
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
	struct relocation blank;

	if (code->unlinked && find_blank(code, address, instruction->size, &blank))
		return name_in_module(code, address + instruction->size, &blank, instruction);
	if (instruction->target_kind == TARGET_NONE)
		return (struct reference){};
	if (!code->unlinked && find_blank(code, instruction->target, 1, &blank))
		return name_in_got(code, &blank);
	return name_of_address(code, instruction->target);
}
