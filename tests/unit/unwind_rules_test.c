/* The rules that the unwinder keeps say what libdw says, at every address of the C library. */
#include "stacks/unwind/unwind_tables.h"

#include "symbols/elf/elf_file.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <gnu/libc-version.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Tables are thrown away this often, since they keep a rule for each address. */
#define STRETCH (16 * KiB)

static bool same_operations(struct expression ours, const Dwarf_Op *ops, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (i >= ours.count || ours.operations[i].code != ops[i].atom ||
		    ours.operations[i].operand != ops[i].number)
			return false;
	return true;
}

static bool same_cfa(const struct unwind_rule *rule, Dwarf_Frame *frame)
{
	Dwarf_Op *ops;
	size_t count;

	assert_int_equal(dwarf_frame_cfa(frame, &ops, &count), 0);
	if (rule->cfa_expression.count)
		return rule->cfa_expression.count == count &&
		       same_operations(rule->cfa_expression, ops, count);
	return count == 1 && ops->atom == DW_OP_bregx && ops->number == rule->cfa_register &&
	       ops->number2 == rule->cfa_offset;
}

static bool same_register(const struct unwind_rule *rule, Dwarf_Frame *frame, unsigned number,
			  unsigned sp)
{
	Dwarf_Op scratch[3], *ops;
	size_t count;

	assert_int_equal(dwarf_frame_register(frame, number, scratch, &ops, &count), 0);
	if (number == rule->return_register && rule->outermost != (!count && ops))
		return false;
	for (unsigned i = 0; i < rule->saved_count; i++)
		if (rule->saved[i].number == number)
			return count && count <= 2 && ops[0].atom == DW_OP_call_frame_cfa &&
			       (count == 2 ? (s64)ops[1].number : 0) == rule->saved[i].offset;
	for (unsigned i = 0; i < rule->computed_count; i++)
		if (rule->computed[i].number == number)
			return count && same_operations(rule->computed[i].value, ops, count);
	return !count || (number == sp && count == 2 && ops[1].atom == DW_OP_stack_value);
}

/* False where libdw has no rule. */
static bool check_address(const struct unwind_rule *rule, Dwarf_CFI *cfi, u64 address,
			  const struct architecture *architecture)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	bool signal_frame;

	if (dwarf_cfi_addrframe(cfi, address, &frame))
		return false;

	const int return_register = dwarf_frame_info(frame, NULL, NULL, &signal_frame);
	if (!rule || rule->signal_frame != signal_frame)
		fail_msg("no rule, or one of the wrong kind, at %#" PRIx64, address);
	/* Those have a rule of our own, which the tests of whole stacks cover. */
	if (signal_frame)
		return true;

	bool same = rule->return_register == return_register && same_cfa(rule, frame);
	for (unsigned number = 0; same && number < architecture->register_count; number++)
		same = same_register(rule, frame, number, architecture->sp);
	if (!same)
		fail_msg("the rules differ at %#" PRIx64, address);
	return true;
}

static size_t check_segment(struct binaries *binaries, const struct dso *dso, Dwarf_CFI *cfi,
			    const GElf_Phdr *segment)
{
	const struct architecture *architecture = architecture_of(dso->origin->elf_machine);
	size_t checked = 0;

	for (u64 start = 0; start < segment->p_filesz; start += STRETCH) {
		struct unwind_tables *tables = unwind_tables_create(binaries);
		struct unwind_table *table = unwind_tables_get(tables, dso);

		for (u64 at = start; at < MIN(start + STRETCH, segment->p_filesz); at++) {
			const u64 offset = segment->p_offset + at;
			const struct unwind_rule *rule = unwind_table_rule(table, offset);

			assert_ptr_equal(unwind_table_rule(table, offset), rule);
			checked += check_address(rule, cfi, segment->p_vaddr + at, architecture);
		}
		unwind_tables_destroy(tables);
	}
	return checked;
}

static void rules_agree_with_libdw_throughout_libc(UNUSED void **state)
{
	Dl_info libc;
	struct binaries *binaries;

	assert_true(dladdr(gnu_get_libc_version(), &libc));
	assert_null(binaries_create(&(struct symbol_options){ 0 }, &binaries));

	const struct origin origin = { .hostname = "test",
				       .elf_machine =
					       ((const Elf64_Ehdr *)libc.dli_fbase)->e_machine };
	const struct dso dso = { .id = 1, DSO_FILE, "libc", libc.dli_fname, &origin };
	const struct elf_file *code = binary_code(binaries_get(binaries, &dso));
	Elf *elf = elf_memory((char *)code->bytes, code->size);
	Dwarf_CFI *cfi = dwarf_getcfi_elf(elf);
	GElf_Phdr segment;
	size_t checked = 0;

	if (!architecture_of(origin.elf_machine))
		skip();
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			checked += check_segment(binaries, &dso, cfi, &segment);
	assert_true(checked > 500000);
	dwarf_cfi_end(cfi);
	elf_end(elf);
	binaries_destroy(binaries);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_agree_with_libdw_throughout_libc),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
