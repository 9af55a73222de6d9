#include "stacks/unwind/architecture.h"

#include <elf.h>

/* The bytes that start `back` before the position; NULL unless `size` of them exist. */
static const u8 *code_bytes(struct code code, u64 back, size_t size)
{
	const u64 start = code.at - back;

	return start < code.size && size <= code.size - start ? code.bytes + start : NULL;
}

bool code_has(struct code code, u64 back, const char *bytes, size_t size)
{
	const u8 *found = code_bytes(code, back, size);

	return found && memcmp(found, bytes, size) == 0;
}

#define CODE_HAS(code, back, literal) code_has(code, back, literal, sizeof(literal) - 1)

/* The length of `call *operand` without prefixes, from its ModRM and SIB bytes; else 0. */
static unsigned x86_indirect_call_size(const u8 *bytes, unsigned available)
{
	const unsigned mod = bytes[1] >> 6, operation = bytes[1] >> 3 & 7, base = bytes[1] & 7;

	if (bytes[0] != 0xff || operation != 2)
		return 0;
	if (mod == 3)
		return 2;

	const bool has_sib = base == 4;
	if (has_sib && available < 3)
		return 0;

	const bool absolute = mod == 0 && (has_sib ? bytes[2] & 7 : base) == 5;
	return 2 + has_sib + (mod == 1 ? 1 : mod == 2 || absolute ? 4 : 0);
}

static bool x86_follows_call(struct code code)
{
	for (unsigned size = 2; size <= 7; size++) {
		const u8 *bytes = code_bytes(code, size, size);

		if (bytes && x86_indirect_call_size(bytes, size) == size)
			return true;
	}
	return CODE_HAS(code, 5, "\xe8");
}

/* Lazy binding pushes the symbol's index, then the object's handle, then jumps to the resolver. */
static unsigned x86_plt_frame_size(struct code code)
{
	const bool jumps = CODE_HAS(code, 0, "\xe9") || CODE_HAS(code, 0, "\xf2\xe9");

	if (CODE_HAS(code, 6, "\xff\x35") && CODE_HAS(code, 0, "\xff\x25"))
		return 24;
	if (CODE_HAS(code, 0, "\xff\x35") || (jumps && CODE_HAS(code, 5, "\x68")))
		return 16;
	return 8;
}

static u16 x86_signal_context_offset(unsigned number)
{
	static const u8 slots[] = { 13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16 };
	const u16 context_in_ucontext = 40;

	return context_in_ucontext + slots[number] * sizeof(u64);
}

static const struct architecture x86_64 = {
	.register_count = 17,
	.pc = 16,
	.sp = 7,
	.fp = 6,
	.return_register = 16,
	.sampled_as = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
	.signal_return = "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", /* mov $15, %rax; syscall */
	.signal_return_size = 9,
	.signal_context_offset = x86_signal_context_offset,
	.follows_call = x86_follows_call,
	.plt_frame_size = x86_plt_frame_size,
};

static bool aarch64_follows_call(struct code code)
{
	const u8 *bytes = code_bytes(code, 4, 4);

	if (!bytes || code.at % 4)
		return false;

	const u32 instruction = le32toh(load_u32(bytes, false));
	return (instruction & 0xfc000000) == 0x94000000 || /* bl */
	       (instruction & 0xfefff000) == 0xd63f0000;   /* blr, and its authenticating forms */
}

/* glibc's starts with `bti c` or `nop`, and then `stp x8, x9, [sp, #-208]!`. */
static bool aarch64_enters_resolver(struct code code)
{
	return CODE_HAS(code, 0, "\x5f\x24\x03\xd5\xe8\x27\xb3\xa9") ||
	       CODE_HAS(code, 0, "\x1f\x20\x03\xd5\xe8\x27\xb3\xa9");
}

/* Only the header has a frame: `stp x16, x30, [sp, #-16]!` and four more instructions. */
static unsigned aarch64_plt_frame_size(struct code code)
{
	for (unsigned back = 4; back <= 16; back += 4)
		if (CODE_HAS(code, back, "\xf0\x7b\xbf\xa9"))
			return 16;
	return aarch64_enters_resolver(code) ? 16 : 0;
}

static u16 aarch64_signal_context_offset(unsigned number)
{
	const u16 siginfo_size = 128, context_in_ucontext = 176, fault_address_size = 8;

	return siginfo_size + context_in_ucontext + fault_address_size + number * sizeof(u64);
}

static const struct architecture aarch64 = {
	.register_count = 33,
	.pc = 32,
	.sp = 31,
	.fp = 29,
	.return_register = 30,
	.sampled_as = { 0,  1,	2,  3,	4,  5,	6,  7,	8,  9,	10, 11, 12, 13, 14, 15, 16,
			17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32 },
	.has_link_register = true,
	.signs_return_addresses = true,
	.signal_return = "\x68\x11\x80\xd2\x01\x00\x00\xd4", /* mov x8, #139; svc #0 */
	.signal_return_size = 8,
	.signal_context_offset = aarch64_signal_context_offset,
	.follows_call = aarch64_follows_call,
	.plt_frame_size = aarch64_plt_frame_size,
	.enters_resolver = aarch64_enters_resolver,
};

const struct architecture *architecture_of(u16 elf_machine)
{
	return elf_machine == EM_X86_64 ? &x86_64 : elf_machine == EM_AARCH64 ? &aarch64 : NULL;
}
