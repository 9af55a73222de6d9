#include "symbols/dwarf/handle.h"

#define FIRST_DEBUG_SECTION 2 /* after the null section and the names */

/* A small ELF file whose sections have the right names, and are then pointed at the loaded ones. */
struct stand_in {
	Elf64_Ehdr header;
	Elf64_Shdr null_section, name_section, sections[DEBUG_SECTION_COUNT];
	char names[sizeof(debug_section_names)];
};

static void convert(void *items, size_t size, Elf_Type type, unsigned encoding)
{
	Elf_Data data = { .d_buf = items, .d_size = size, .d_type = type, .d_version = EV_CURRENT };

	elf64_xlatetof(&data, &data, encoding);
}

static struct stand_in *stand_in_create(const GElf_Ehdr *original)
{
	const unsigned encoding = original->e_ident[EI_DATA];
	struct stand_in *file = xcalloc(1, sizeof(*file));
	const size_t header_count = FIRST_DEBUG_SECTION + DEBUG_SECTION_COUNT;

	file->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, encoding, EV_CURRENT },
		.e_shoff = offsetof(struct stand_in, null_section),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = header_count,
		.e_shstrndx = 1,
	};
	file->name_section = (Elf64_Shdr){
		.sh_name = sizeof(debug_section_names) - 1, /* empty */
		.sh_type = SHT_STRTAB,
		.sh_offset = offsetof(struct stand_in, names),
		.sh_size = sizeof(debug_section_names),
	};
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
		file->sections[i] = (Elf64_Shdr){ .sh_name = i * sizeof(debug_section_names[0]),
						  .sh_type = SHT_PROGBITS };
	memcpy(file->names, debug_section_names, sizeof(debug_section_names));
	convert(&file->header, sizeof(file->header), ELF_T_EHDR, encoding);
	convert(&file->null_section, header_count * sizeof(Elf64_Shdr), ELF_T_SHDR, encoding);
	return file;
}

/* libdw 0.188 asks for a section's converted data, and newer versions for its raw data. */
static void point_at(Elf_Scn *section, struct span contents)
{
	Elf_Data *raw = elf_rawdata(section, NULL), *converted = elf_getdata(section, NULL);

	if (!raw || !converted)
		out_of_memory();
	raw->d_buf = converted->d_buf = (void *)contents.bytes;
	raw->d_size = converted->d_size = contents.size;
}

struct debug_handle debug_handle_open(const struct debug_file *file)
{
	if (!file->elf)
		return (struct debug_handle){};

	struct stand_in *stand_in = stand_in_create(&file->elf->header);
	Elf *elf = elf_memory((char *)stand_in, sizeof(*stand_in));

	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
		/* libdw refuses a file that has only strings, as a dwz supplement may. */
		const bool needs_filler = i == DEBUG_LINE && !file->sections[i].size;

		point_at(elf_getscn(elf, FIRST_DEBUG_SECTION + i),
			 needs_filler ? (struct span){ (const u8 *)"", 1 } : file->sections[i]);
	}
	return (struct debug_handle){ stand_in, elf, dwarf_begin_elf(elf, DWARF_C_READ, NULL) };
}

void debug_handle_close(struct debug_handle *handle)
{
	dwarf_end(handle->dwarf);
	elf_end(handle->elf);
	free(handle->stand_in);
	*handle = (struct debug_handle){};
}
