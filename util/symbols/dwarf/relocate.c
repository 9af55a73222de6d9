#include "symbols/dwarf/relocate.h"

#include "base/cursor.h"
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

static const struct address_relocations *relocations_of_machine(Elf *elf)
{
	GElf_Ehdr header;

	for (size_t i = 0; gelf_getehdr(elf, &header) && i < ARRAY_SIZE(known_machines); i++)
		if (known_machines[i].machine == header.e_machine)
			return &known_machines[i];
	return NULL;
}

static u64 section_address(Elf *elf, size_t index)
{
	GElf_Shdr header;
	size_t names;

	if (!gelf_getshdr(elf_getscn(elf, index), &header) || !(header.sh_flags & SHF_ALLOC) ||
	    elf_getshdrstrndx(elf, &names))
		return 0;
	return string_equal(elf_strptr(elf, names, header.sh_name) ?: "", ".text")
		       ? 0
		       : index * SECTION_SPACING;
}

static void store(u8 *at, size_t width, u64 value, bool swap)
{
	const u64 wide = swap ? bswap_64(value) : value;
	const u32 narrow = swap ? bswap_32(value) : value;

	memcpy(at, width == sizeof(wide) ? (const void *)&wide : &narrow, width);
}

static void apply(struct relocation_reader reader, const struct address_relocations *types,
		  u8 *bytes, size_t size, bool swap)
{
	for (struct relocation each; relocations_next(&reader, &each);) {
		const size_t width = each.type == types->of_64_bits   ? 8
				     : each.type == types->of_32_bits ? 4
								      : 0;

		if (width && width <= size && each.offset <= size - width)
			store(bytes + each.offset, width,
			      section_address(reader.elf, each.symbol.st_shndx) +
				      each.symbol.st_value + each.addend,
			      swap);
	}
}

bool relocate_debug_section(const struct elf_image *image, size_t target, u8 *bytes, size_t size,
			    bool swap)
{
	Elf *elf = elf_image_open(image);
	const struct address_relocations *types = relocations_of_machine(elf);
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; types && (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_info == target)
			apply(relocations_in(elf, section), types, bytes, size, swap);
	elf_end(elf);
	return types;
}
