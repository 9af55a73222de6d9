/*
 * usage: disassemble x86-64|intel|aarch64 ADDRESS <CODE
 *
 * Prints a line for each instruction: its address, its text and its target, separated by tabs.
 */
#include "base/file.h"
#include "symbols/code/disassembly.h"

#include <elf.h>
#include <err.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	CLEANUP(text_deinit) struct text code = {};
	struct disassembler *disassembler;

	if (argc != 3 || !read_rest(STDIN_FILENO, &code))
		errx(2, "expected an architecture, an address and code");

	const u64 start = strtoull(argv[2], NULL, 16);
	const struct error *error = disassembler_create(
		string_equal(argv[1], "aarch64") ? EM_AARCH64 : EM_X86_64,
		string_equal(argv[1], "intel") ? SYNTAX_INTEL : SYNTAX_ATT, &disassembler);

	if (error)
		errx(2, "%s", error->message);
	for (size_t at = 0; at < code.count;) {
		const struct instruction instruction = disassemble(
			disassembler, (const u8 *)code.items + at, code.count - at, start + at);

		printf("%" PRIx64 "\t%s %s\t", start + at, instruction.mnemonic,
		       instruction.operands);
		if (instruction.target_kind != TARGET_NONE)
			printf("%" PRIx64, instruction.target);
		putchar('\n');
		at += instruction.size;
	}
	disassembler_destroy(disassembler);
	return 0;
}
