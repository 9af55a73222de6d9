#include "symbols/dwarf/relocate.h"

#include "base/text.h"
#include "symbols/elf/relocations.h"

#define SECTION_SPACING BIT(40)

/* The relocations that store a symbol's address. Others describe data, which is not read. */
static const struct address_relocations {
	u16 machine;
	u32 of_32_bits, of_64_bits;
} known_machines[] = {
	{ EM_X86_64, R_X86_64_32, R_X86_64_64 },
	{ EM_AARCH64, R_AARCH64_ABS32, R_AARCH64_ABS64 },
	{ EM_PPC64, R_PPC64_ADDR32, R_PPC64_ADDR64 },
	{ EM_S390, R_390_32, R_390_64 },
};

static const struct address_relocations *relocations_of_machine(u16 machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_machines); i++)
		if (known_machines[i].machine == machine)
			return &known_machines[i];
	return NULL;
}

static u64 symbol_address(const struct relocations *relocations, u32 index)
{
	GElf_Sym symbol;

	elf_table_get(&relocations->symbols, index, &symbol);

	const struct elf_section *section = elf_file_section_at(relocations->file, symbol.st_shndx);
	const bool is_moved = section && section->header.sh_flags & SHF_ALLOC &&
			      !string_equal(section->name, ".text");
	return symbol.st_value + (is_moved ? symbol.st_shndx * SECTION_SPACING : 0);
}

static void store(u8 *at, size_t width, u64 value, bool swap)
{
	const u64 wide = swap ? bswap_64(value) : value;
	const u32 narrow = swap ? bswap_32(value) : value;

	memcpy(at, width == sizeof(wide) ? (const void *)&wide : &narrow, width);
}

static void apply(struct relocations relocations, const struct address_relocations *types,
		  u8 *bytes, size_t size)
{
	for (size_t i = 0; i < relocations.count; i++) {
		const struct relocation each = relocation_at(&relocations, i);
		const size_t width = each.type == types->of_64_bits   ? sizeof(u64)
				     : each.type == types->of_32_bits ? sizeof(u32)
								      : 0;

		if (width && width <= size && each.offset <= size - width)
			store(bytes + each.offset, width,
			      symbol_address(&relocations, each.symbol) + each.addend,
			      relocations.file->swap);
	}
}

bool relocate_debug_section(const struct elf_file *file, size_t target, u8 *bytes, size_t size)
{
	const struct address_relocations *types = relocations_of_machine(file->header.e_machine);

	if (!types)
		return false;
	vector_for_each(section, &file->sections)
		if (section->header.sh_type == SHT_RELA && section->header.sh_info == target)
			apply(relocations_in(file, section), types, bytes, size);
	return true;
}
