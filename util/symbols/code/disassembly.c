#include "symbols/code/disassembly.h"

#include "base/text.h"
#include "symbols/code/x86_length.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <elf.h>

#define QUOTE(number) #number
#define LIBRARY_NAME(version) "libcapstone.so." QUOTE(version)

struct capstone {
	void *library;
	typeof(cs_open) *open;
	typeof(cs_option) *option;
	typeof(cs_malloc) *allocate;
	typeof(cs_disasm_iter) *decode;
	typeof(cs_free) *release;
	typeof(cs_close) *close;
};

struct disassembler {
	struct capstone capstone;
	bool is_x86;
	csh handle;
	cs_insn *decoded;
	struct text operands;
};

static void *open_library(void)
{
	return dlopen(LIBRARY_NAME(CS_API_MAJOR), RTLD_LAZY | RTLD_LOCAL);
}

void disassembler_preload(void)
{
	open_library();
}

static struct error *load_capstone(struct capstone *capstone)
{
	void *library = open_library();

	capstone->library = library;
	if (library && (capstone->open = dlsym(library, "cs_open")) &&
	    (capstone->option = dlsym(library, "cs_option")) &&
	    (capstone->allocate = dlsym(library, "cs_malloc")) &&
	    (capstone->decode = dlsym(library, "cs_disasm_iter")) &&
	    (capstone->release = dlsym(library, "cs_free")) &&
	    (capstone->close = dlsym(library, "cs_close")))
		return NULL;
	return error_new("cannot load the Capstone disassembler: %s", dlerror());
}

static struct error *start(struct disassembler *disassembler, enum asm_syntax syntax)
{
	struct capstone *capstone = &disassembler->capstone;
	const bool is_x86 = disassembler->is_x86;

	TRY(load_capstone(capstone));
	if (capstone->open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM,
			   &disassembler->handle) ||
	    capstone->option(disassembler->handle, CS_OPT_DETAIL, CS_OPT_ON) ||
	    (is_x86 && syntax == SYNTAX_ATT &&
	     capstone->option(disassembler->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT)))
		return error_new("this build of Capstone cannot disassemble %s",
				 is_x86 ? "x86-64" : "AArch64");
	disassembler->decoded = capstone->allocate(disassembler->handle);
	if (!disassembler->decoded)
		out_of_memory();
	return NULL;
}

struct error *disassembler_create(u16 elf_machine, enum asm_syntax syntax,
				  struct disassembler **result)
{
	if (elf_machine != EM_X86_64 && elf_machine != EM_AARCH64)
		return error_new("only x86-64 and AArch64 code can be disassembled");

	struct disassembler *disassembler = xcalloc(1, sizeof(*disassembler));

	disassembler->is_x86 = elf_machine == EM_X86_64;

	struct error *error = start(disassembler, syntax);

	if (error)
		disassembler_destroy(disassembler);
	else
		*result = disassembler;
	return error;
}

void disassembler_destroy(struct disassembler *disassembler)
{
	if (!disassembler)
		return;
	if (disassembler->decoded)
		disassembler->capstone.release(disassembler->decoded, 1);
	if (disassembler->handle)
		disassembler->capstone.close(&disassembler->handle);
	if (disassembler->capstone.library)
		dlclose(disassembler->capstone.library);
	text_deinit(&disassembler->operands);
	free(disassembler);
}

static bool in_group(const cs_insn *decoded, u8 group)
{
	return memchr(decoded->detail->groups, group, decoded->detail->groups_count);
}

static void classify_x86(const cs_insn *decoded, struct instruction *instruction)
{
	const cs_x86 *detail = &decoded->detail->x86;

	if (in_group(decoded, CS_GRP_CALL))
		instruction->flow = FLOW_CALL;
	else if (in_group(decoded, CS_GRP_RET))
		instruction->flow = FLOW_RETURN;
	else if (in_group(decoded, CS_GRP_JUMP) || in_group(decoded, CS_GRP_BRANCH_RELATIVE))
		instruction->flow = FLOW_JUMP;

	for (const cs_x86_op *operand = detail->operands;
	     operand < detail->operands + detail->op_count; operand++) {
		if (operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP) {
			instruction->target_kind = TARGET_DATA;
			instruction->target = decoded->address + decoded->size + operand->mem.disp;
		} else if (operand->type == X86_OP_IMM &&
			   (instruction->flow == FLOW_CALL || instruction->flow == FLOW_JUMP)) {
			instruction->target_kind = TARGET_CODE;
			instruction->target = operand->imm;
		}
	}
}

/* Capstone 4 takes the index register of some AVX-512 operands for a vector. */
static bool has_false_index(const cs_insn *decoded)
{
	const cs_x86 *detail = &decoded->detail->x86;

	for (size_t i = 0; i < detail->op_count; i++) {
		const cs_x86_op *operand = &detail->operands[i];

		if (operand->type == X86_OP_MEM && operand->mem.index >= X86_REG_XMM0 &&
		    operand->mem.index <= X86_REG_ZMM31)
			return !strstr(decoded->mnemonic, "gather") &&
			       !strstr(decoded->mnemonic, "scatter");
	}
	return false;
}

/* Newer instructions reuse the opcodes of these, most with a prefix that Capstone 4 ignores. */
static bool is_mistaken_for_older(const cs_insn *decoded)
{
	const u8 *escape = memchr(decoded->bytes, 0x0f, decoded->size - 1);
	const size_t prefixes = escape ? escape - decoded->bytes : 0;
	const bool repeats =
		memchr(decoded->bytes, 0xf2, prefixes) || memchr(decoded->bytes, 0xf3, prefixes);

	switch (decoded->id) {
	case X86_INS_NOP:
		return escape && escape[1] >= 0x1a && escape[1] <= 0x1c;
	case X86_INS_RDRAND:
	case X86_INS_RDSEED:
		return repeats;
	case X86_INS_ENCLS:
	case X86_INS_LFENCE:
	case X86_INS_MFENCE:
	case X86_INS_VMMCALL:
	case X86_INS_WBINVD:
	case X86_INS_XSAVE:
	case X86_INS_XSAVE64:
	case X86_INS_XSAVEOPT:
	case X86_INS_XSAVEOPT64:
		return repeats || memchr(decoded->bytes, 0x66, prefixes);
	default:
		return false;
	}
}

static bool is_misread(const cs_insn *decoded)
{
	return has_false_index(decoded) || is_mistaken_for_older(decoded);
}

static void classify_aarch64(const cs_insn *decoded, struct instruction *instruction)
{
	const cs_arm64 *detail = &decoded->detail->arm64;

	if (decoded->id == ARM64_INS_BL || decoded->id == ARM64_INS_BLR)
		instruction->flow = FLOW_CALL;
	else if (decoded->id == ARM64_INS_RET)
		instruction->flow = FLOW_RETURN;
	else if (in_group(decoded, CS_GRP_JUMP))
		instruction->flow = FLOW_JUMP;

	if (!detail->op_count || detail->operands[detail->op_count - 1].type != ARM64_OP_IMM)
		return;
	instruction->target = detail->operands[detail->op_count - 1].imm;
	if (instruction->flow != FLOW_NEXT)
		instruction->target_kind = TARGET_CODE;
	else if (decoded->id == ARM64_INS_ADR)
		instruction->target_kind = TARGET_DATA;
}

static struct instruction from_capstone(struct disassembler *disassembler)
{
	cs_insn *decoded = disassembler->decoded;
	struct instruction instruction = {
		.size = decoded->size,
		.decoded = true,
		.mnemonic = decoded->mnemonic,
		.operands = decoded->op_str,
	};

	if (disassembler->is_x86)
		classify_x86(decoded, &instruction);
	else
		classify_aarch64(decoded, &instruction);
	if (instruction.target_kind == TARGET_CODE) {
		char *last_blank = strrchr(decoded->op_str, ' ');

		*(last_blank ? last_blank + 1 : decoded->op_str) = '\0';
	}
	return instruction;
}

static struct instruction as_bytes(struct text *operands, const u8 *bytes, size_t size)
{
	operands->count = 0;
	for (size_t i = 0; i < size; i++) {
		text_add(operands, i ? ", 0x" : "0x");
		text_add_hex(operands, bytes[i], 2);
	}
	return (struct instruction){
		.size = size,
		.mnemonic = ".byte",
		.operands = text_string(operands),
	};
}

struct instruction disassemble(struct disassembler *disassembler, const u8 *bytes, size_t size,
			       u64 address)
{
	/* The length is never Capstone's to decide: it misreads some of what it does not know. */
	const size_t length = disassembler->is_x86 ? x86_instruction_length(bytes, size) ?: 1
						   : MIN(size, AARCH64_INSTRUCTION_SIZE);
	const u8 *at = bytes;
	size_t left = length;

	if (disassembler->capstone.decode(disassembler->handle, &at, &left, &address,
					  disassembler->decoded) &&
	    !left && !(disassembler->is_x86 && is_misread(disassembler->decoded)))
		return from_capstone(disassembler);
	return as_bytes(&disassembler->operands, bytes, length);
}
