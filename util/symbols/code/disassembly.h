/* Machine code to text, for x86-64 and AArch64. Capstone is loaded only when it is first needed. */
#pragma once

#include "base/error.h"

#define AARCH64_INSTRUCTION_SIZE 4

/* Only x86 has the choice. */
enum asm_syntax {
	SYNTAX_ATT,
	SYNTAX_INTEL
};

enum control_flow {
	FLOW_NEXT,
	FLOW_JUMP,
	FLOW_CALL,
	FLOW_RETURN
};

/* What the address in an instruction stands for. */
enum target_kind {
	TARGET_NONE,
	TARGET_CODE, /* where it jumps to or calls; this is its last operand */
	TARGET_DATA, /* memory that it refers to, relative to itself */
};

struct instruction {
	u8 size;
	bool decoded; /* if not, the mnemonic is `.byte` and the operands are its bytes */
	enum control_flow flow;
	enum target_kind target_kind;
	u64 target;
	const char *mnemonic;
	const char *operands; /* a TARGET_CODE operand is left out, for the caller to name */
};

/* Loads Capstone ahead of need, and for good. A failure is left for disassembler_create(). */
void disassembler_preload(void);

/* For one thread at a time. */
struct disassembler;

MUST_CHECK struct error *disassembler_create(u16 elf_machine, enum asm_syntax syntax,
					     struct disassembler **disassembler);
void disassembler_destroy(struct disassembler *disassembler);

/* Takes from 1 to `size` bytes. The strings hold until the next call. */
struct instruction disassemble(struct disassembler *disassembler, const u8 *bytes, size_t size,
			       u64 address);
