#include "symbols/code/x86_length.h"

#include "base/cursor.h"

#define LONGEST_INSTRUCTION 15

/* What follows an opcode. */
enum shape {
	INVALID = 'x',
	NOTHING = '.',
	IMM8 = 'b',
	IMM16 = 'w',
	IMM24 = 'e',
	IMM_WORD = 'z', /* 16 or 32 bits */
	IMM_FULL = 'v', /* 16, 32 or 64 bits */
	ADDRESS = 'a',
	MODRM = 'm',
	MODRM_IMM8 = 'B',
	MODRM_IMM_WORD = 'Z',
	MODRM_TEST8 = 't', /* a group in which only `test` has an immediate */
	MODRM_TEST_WORD = 'T',
};

static const char one_byte_shapes[] = "mmmmbzxxmmmmbzxx"
				      "mmmmbzxxmmmmbzxx"
				      "mmmmbzxxmmmmbzxx"
				      "mmmmbzxxmmmmbzxx"
				      "xxxxxxxxxxxxxxxx"
				      "................"
				      "xxxmxxxxzZbB...."
				      "bbbbbbbbbbbbbbbb"
				      "BZxBmmmmmmmmmmmm"
				      "..........x....."
				      "aaaa....bz......"
				      "bbbbbbbbvvvvvvvv"
				      "BBw.xxBZe.w..bx."
				      "mmmmxxx.mmmmmmmm"
				      "bbbbbbbbzzxb...."
				      "x.xx..tT......mm";

static const char two_byte_shapes[] = "mmmmx.....x.xm.B"
				      "mmmmmmmmmmmmmmmm"
				      "mmmmxxxxmmmmmmmm"
				      "......x.xxxxxxxx"
				      "mmmmmmmmmmmmmmmm"
				      "mmmmmmmmmmmmmmmm"
				      "mmmmmmmmmmmmmmmm"
				      "BBBBmmm.mmmmmmmm"
				      "zzzzzzzzzzzzzzzz"
				      "mmmmmmmmmmmmmmmm"
				      "...mBmmm...mBmmm"
				      "mmmmmmmmmmBmmmmm"
				      "mmBmBBBm........"
				      "mmmmmmmmmmmmmmmm"
				      "mmmmmmmmmmmmmmmm"
				      "mmmmmmmmmmmmmmmm";

struct prefixes {
	bool operand16, operand64, address32;
};

/* Returns the first byte that is no prefix. */
static u8 read_prefixes(struct cursor *code, struct prefixes *prefixes)
{
	static const u8 legacy[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
				     0x66, 0x67, 0xf0, 0xf2, 0xf3 };

	for (;;) {
		const u8 byte = cursor_u8(code);
		const bool is_rex = (byte & 0xf0) == 0x40;

		if (!is_rex && !memchr(legacy, byte, sizeof(legacy)))
			return byte;
		prefixes->operand16 |= byte == 0x66;
		prefixes->address32 |= byte == 0x67;
		prefixes->operand64 = is_rex && (byte & 0x08);
	}
}

/* The opcode maps that the escapes 0F, 0F38 and 0F3A select, and that later prefixes number. */
static enum shape shape_in_map(unsigned map, u8 opcode)
{
	switch (map) {
	case 0:
		return one_byte_shapes[opcode];
	case 1:
		return two_byte_shapes[opcode];
	case 2:
	case 5:
	case 6:
	case 9:
		return MODRM;
	case 3:
	case 8:
		return MODRM_IMM8;
	case 10:
		return MODRM_IMM_WORD;
	default:
		return INVALID;
	}
}

static enum shape read_opcode(struct cursor *code, struct prefixes *prefixes)
{
	const u8 first = read_prefixes(code, prefixes);
	const u8 second = cursor_left(code) ? *code->at : 0;
	unsigned map = 1;

	if (first == 0x0f && (second == 0x38 || second == 0x3a)) {
		map = cursor_u8(code) == 0x38 ? 2 : 3;
	} else if (first == 0xc5) { /* short VEX */
		cursor_bytes(code, 1);
	} else if (first == 0xc4 || (first == 0x8f && (second & 0x1f) >= 8)) { /* VEX, XOP */
		map = second & 0x1f;
		cursor_bytes(code, 2);
	} else if (first == 0x62) { /* EVEX */
		map = second & 0x07;
		cursor_bytes(code, 3);
	} else if (first == 0xd5) { /* REX2 */
		map = second >> 7;
		prefixes->operand64 = cursor_u8(code) & 0x08;
	} else if (first != 0x0f) {
		return shape_in_map(0, first);
	}
	return shape_in_map(map, cursor_u8(code));
}

/* Skips the operand that a ModRM byte describes, and returns its register field. */
static unsigned read_modrm(struct cursor *code)
{
	const u8 modrm = cursor_u8(code);
	const unsigned mode = modrm >> 6;
	unsigned base = modrm & 7;

	if (mode != 3 && base == 4)
		base = cursor_u8(code) & 7;
	if (mode == 1)
		cursor_bytes(code, 1);
	else if (mode == 2 || (mode == 0 && base == 5))
		cursor_bytes(code, 4);
	return (modrm >> 3) & 7;
}

/* Reads up to the immediate, and returns its size. */
static size_t read_operands(struct cursor *code, enum shape shape, struct prefixes prefixes)
{
	const size_t word = prefixes.operand16 && !prefixes.operand64 ? 2 : 4;

	switch (shape) {
	case IMM8:
		return 1;
	case IMM16:
		return 2;
	case IMM24:
		return 3;
	case IMM_WORD:
		return word;
	case IMM_FULL:
		return prefixes.operand64 ? 8 : word;
	case ADDRESS:
		return prefixes.address32 ? 4 : 8;
	case MODRM:
		read_modrm(code);
		return 0;
	case MODRM_IMM8:
		read_modrm(code);
		return 1;
	case MODRM_IMM_WORD:
		read_modrm(code);
		return word;
	case MODRM_TEST8:
		return read_modrm(code) < 2 ? 1 : 0;
	case MODRM_TEST_WORD:
		return read_modrm(code) < 2 ? word : 0;
	default:
		return 0;
	}
}

size_t x86_instruction_length(const u8 *bytes, size_t size)
{
	struct cursor code = cursor_over(bytes, MIN(size, LONGEST_INSTRUCTION), false);
	struct prefixes prefixes = {};
	const enum shape shape = read_opcode(&code, &prefixes);

	cursor_bytes(&code, read_operands(&code, shape, prefixes));
	return shape == INVALID || code.failed ? 0 : (size_t)(code.at - bytes);
}
