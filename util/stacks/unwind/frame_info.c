#include "stacks/unwind/frame_info.h"

#include "symbols/dwarf/handle.h"

struct frame_info {
	struct binary *binary;
	struct debug_file code;
	struct debug_handle eh_handle;
	Dwarf_CFI *eh_frame;

	bool sought_debug_frame;
	struct debug_file debug;
	struct debug_handle debug_handle;
};

struct frame_info *frame_info_create(struct binary *binary)
{
	struct frame_info *info = xcalloc(1, sizeof(*info));

	info->binary = binary;
	debug_file_init(&info->code, binary_code(binary), "");
	debug_file_load(&info->code, EH_FRAME_HDR);
	debug_file_load(&info->code, EH_FRAME);
	/* In a file without section headers, libdw finds the tables by their segment. */
	if (info->code.sections[EH_FRAME].size)
		info->eh_handle = debug_handle_open(&info->code);
	else
		info->eh_handle.elf = elf_file_handle(info->code.elf);
	info->eh_frame = dwarf_getcfi_elf(info->eh_handle.elf);
	return info;
}

void frame_info_destroy(struct frame_info *info)
{
	if (!info)
		return;
	dwarf_cfi_end(info->eh_frame);
	debug_handle_close(&info->eh_handle);
	debug_handle_close(&info->debug_handle);
	debug_file_deinit(&info->code);
	debug_file_deinit(&info->debug);
	free(info);
}

Dwarf_CFI *frame_info_eh_frame(const struct frame_info *info)
{
	return info->eh_frame;
}

Dwarf_CFI *frame_info_debug_frame(struct frame_info *info)
{
	if (!info->sought_debug_frame) {
		const bool in_code = info->code.stored[DEBUG_FRAME].span.size;

		info->sought_debug_frame = true;
		debug_file_init(&info->debug, in_code ? info->code.elf : binary_debug(info->binary),
				"");
		debug_file_load(&info->debug, DEBUG_FRAME);
		if (info->debug.sections[DEBUG_FRAME].size)
			info->debug_handle = debug_handle_open(&info->debug);
	}
	return dwarf_getcfi(info->debug_handle.dwarf);
}
