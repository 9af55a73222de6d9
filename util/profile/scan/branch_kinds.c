#include "profile/scan/branch_kinds.h"

#include <elf.h>

/* Each architecture gives these types a meaning of its own. */
#define FIRST_ARCH_TYPE (FIRST_FURTHER_KIND + 3)

const char *branch_kind_name(enum branch_kind kind, u16 elf_machine)
{
	static const char *const names[BRANCH_KINDS] = {
		/* clang-format off */
		[KIND_CONDITIONAL] = "COND", "UNCOND", "IND", "CALL", "IND_CALL", "RET", "SYSCALL",
		"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ", "SERROR", "NO_TX",
		[FIRST_FURTHER_KIND] = "FAULT_ALGN", "FAULT_DATA", "FAULT_INST",
		[FIRST_ARCH_TYPE] = "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5",
		[KIND_FORWARD] = "COND_FWD", "COND_BWD", "CROSS_4K", "CROSS_2M",
		/* clang-format on */
	};
	static const char *const on_arm[] = { "ARM64_FIQ", "ARM64_DEBUG_HALT", "ARM64_DEBUG_EXIT",
					      "ARM64_DEBUG_INST", "ARM64_DEBUG_DATA" };

	if (elf_machine == EM_AARCH64 && (unsigned)kind - FIRST_ARCH_TYPE < ARRAY_SIZE(on_arm))
		return on_arm[kind - FIRST_ARCH_TYPE];
	return names[kind] ?: "UNKNOWN";
}

const char *branch_type_name(u64 flags, u16 elf_machine)
{
	return BRANCH_TYPE(flags) ? branch_kind_name(branch_type_index(flags), elf_machine) : "";
}

const char *branch_speculation_name(u64 flags)
{
	static const char *const names[] = { NULL, "SPEC_WRONG_PATH", "NON_SPEC_CORRECT_PATH",
					     "SPEC_CORRECT_PATH" };

	return names[BRANCH_SPECULATION(flags)];
}
