#include "output/register_names.h"

#include <elf.h>

#define REGISTER_LIMIT 64
/* From here on, each vector register of x86 takes two numbers. */
#define X86_FIRST_VECTOR 32

/* clang-format off */
static const char *const x86[REGISTER_LIMIT] = {
	"AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP", "IP", "FLAGS", "CS", "SS", "DS", "ES",
	"FS", "GS", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15",
};
static const char *const aarch64[REGISTER_LIMIT] = {
	"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
	"x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25",
	"x26", "x27", "x28", "x29", "lr", "sp", "pc",
};
static const char *const arm[REGISTER_LIMIT] = {
	"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "fp", "ip", "sp",
	"lr", "pc",
};
static const char *const riscv[REGISTER_LIMIT] = {
	"pc", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3",
	"a4", "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",
	"t3", "t4", "t5", "t6",
};
/* clang-format on */

static const char *const *names_on(u16 elf_machine)
{
	switch (elf_machine) {
	case EM_386:
	case EM_X86_64:
		return x86;
	case EM_AARCH64:
		return aarch64;
	case EM_ARM:
		return arm;
	case EM_RISCV:
		return riscv;
	default:
		return NULL;
	}
}

void text_add_register_name(struct text *out, u16 elf_machine, unsigned index)
{
	const char *const *names = names_on(elf_machine);

	if (names && names[index])
		text_add(out, names[index]);
	else if (names == x86 && index >= X86_FIRST_VECTOR)
		text_printf(out, "XMM%u", (index - X86_FIRST_VECTOR) / 2);
	else
		text_add_decimal(out, index, 1);
}
