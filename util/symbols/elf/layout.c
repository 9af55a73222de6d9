#include "symbols/elf/layout.h"

#include "base/text.h"

static void add_segment(struct layout *layout, const GElf_Phdr *load, u64 address, u64 stored_size)
{
	*vector_extend(&layout->spans, 1) = (struct layout_span){
		.address = address,
		.elf_address = load->p_vaddr,
		.size = MAX(load->p_memsz, load->p_filesz),
		.stored_size = stored_size,
	};
}

static bool has_lost_offsets(const struct elf_file *file)
{
	vector_for_each(load, &file->loads) {
		if (load->p_flags & PF_X && load->p_filesz < load->p_memsz)
			return !elf_file_has_code(file);
	}
	return false;
}

/*
 * `objcopy --only-keep-debug` rewrites the file offsets. Linkers put each segment at the first
 * free offset that is congruent to its address, so they can be worked out again.
 */
static void restore_offsets(struct layout *layout, const struct elf_file *file)
{
	u64 offset = 0;

	vector_for_each(load, &file->loads) {
		offset += (load->p_vaddr - offset) % MAX(load->p_align, 1);
		add_segment(layout, load, offset, load->p_memsz);
		offset += load->p_memsz;
	}
}

void layout_of_program(struct layout *layout, const struct elf_file *file)
{
	if (has_lost_offsets(file)) {
		restore_offsets(layout, file);
		return;
	}
	vector_for_each(load, &file->loads)
		add_segment(layout, load, load->p_offset, load->p_filesz);
	if (file->loads.count)
		return;

	/* `perf inject --jit` writes files that have only sections. */
	vector_for_each(section, &file->sections) {
		const GElf_Shdr *header = &section->header;
		const GElf_Phdr load = { .p_vaddr = header->sh_addr, .p_memsz = header->sh_size };

		if (header->sh_flags & SHF_EXECINSTR)
			add_segment(layout, &load, header->sh_offset, header->sh_size);
	}
}

void layout_of_kernel(struct layout *layout, const struct elf_file *file, u64 shift)
{
	vector_for_each(load, &file->loads)
		add_segment(layout, load, load->p_vaddr + shift, load->p_memsz);
}

/* The kernel puts the sections of code that stay loaded one after another, in their order. */
void layout_of_module(struct layout *layout, const struct elf_file *file)
{
	const u64 code = SHF_ALLOC | SHF_EXECINSTR;
	u64 address = 0;

	vector_for_each(section, &file->sections) {
		const GElf_Shdr *header = &section->header;

		if ((header->sh_flags & code) != code || string_starts_with(section->name, ".init"))
			continue;
		address += -address % MAX(header->sh_addralign, 1);
		*vector_extend(&layout->spans, 1) = (struct layout_span){
			.address = address,
			.elf_address = header->sh_addr,
			.size = header->sh_size,
			/* The ELF addresses of the other sections would be taken for its own. */
			.stored_size = string_equal(section->name, ".text") ? header->sh_size : 0,
			.section = section - file->sections.items,
		};
		address += header->sh_size;
	}
}

void layout_deinit(struct layout *layout)
{
	vector_deinit(&layout->spans);
}

bool layout_to_elf(const struct layout *layout, u64 address, u64 *elf_address)
{
	vector_for_each(span, &layout->spans) {
		if (address - span->address < span->stored_size) {
			*elf_address = address - span->address + span->elf_address;
			return true;
		}
	}
	return false;
}
