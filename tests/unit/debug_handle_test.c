/* What libdw is shown of a debug file, whichever way its version asks. */
#include "symbols/dwarf/handle.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void sections_are_there_both_raw_and_converted(void **state UNUSED)
{
	static const u8 info[] = { 1, 2, 3 };
	struct elf_file elf = { .header.e_ident[EI_DATA] = ELFDATA2LSB };
	const struct debug_file file = { .elf = &elf,
					 .sections[DEBUG_INFO] = { info, sizeof(info) } };
	unsigned found = 0;

	elf_version(EV_CURRENT);

	struct debug_handle handle = debug_handle_open(&file);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(handle.elf, section));) {
		const Elf_Data *raw = elf_rawdata(section, NULL);

		if (elf_getdata(section, NULL)->d_buf != info)
			continue;
		assert_ptr_equal(raw->d_buf, info);
		assert_int_equal(raw->d_size, sizeof(info));
		found++;
	}
	assert_int_equal(found, 1);
	assert_non_null(handle.dwarf);
	debug_handle_close(&handle);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sections_are_there_both_raw_and_converted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
