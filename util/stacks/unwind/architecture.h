/* What unwinding must know about a processor. None of it depends on the host. */
#pragma once

#include "stacks/unwind/unwind_rule.h"

/* A position in a file's instructions. */
struct code {
	const u8 *bytes;
	size_t size;
	u64 at;
};

struct architecture {
	/* DWARF register numbers. */
	u8 register_count;
	u8 pc, sp, fp;
	u8 return_register;

	u8 sampled_as[REGISTER_LIMIT]; /* perf's number for each register */

	/*
	 * A call leaves its return address in a register. The frame record then lies anywhere in
	 * the frame, and says nothing about the caller's stack pointer.
	 */
	bool has_link_register;
	bool signs_return_addresses;

	/* The code that a signal handler returns to, and where each register then lies from sp. */
	const char *signal_return;
	u8 signal_return_size;
	u16 (*signal_context_offset)(unsigned number);

	bool (*follows_call)(struct code code);

	/* The distance from sp to the CFA inside a PLT. */
	unsigned (*plt_frame_size)(struct code code);

	/* At the lazy resolver's first instruction, tables omit the PLT's frame. May be NULL. */
	bool (*enters_resolver)(struct code code);
};

/* NULL if its stacks cannot be unwound. */
const struct architecture *architecture_of(u16 elf_machine);

/* Whether these bytes start `back` bytes before the position. */
bool code_has(struct code code, u64 back, const char *bytes, size_t size);
