#include "profile/branch_kinds.h"

#include <elf.h>

/* Each architecture gives these types a meaning of its own. */
#define FIRST_ARCH_TYPE (FIRST_FURTHER_TYPE + 3)

void branch_kinds_add(struct branch_kinds *sum, const struct branch_kinds *kinds)
{
	sum->total += kinds->total;
	for (unsigned type = 0; type < BRANCH_TYPES; type++)
		sum->by_type[type] += kinds->by_type[type];
	sum->forward += kinds->forward;
	sum->backward += kinds->backward;
	sum->across_4k += kinds->across_4k;
	sum->across_2m += kinds->across_2m;
}

const char *branch_type_name(unsigned type, u16 elf_machine)
{
	static const char *const names[BRANCH_TYPES] = {
		NULL,	      "COND",	 "UNCOND", "IND",	"CALL",	      "IND_CALL",
		"RET",	      "SYSCALL", "SYSRET", "COND_CALL", "COND_RET",   "ERET",
		"IRQ",	      "SERROR",	 "NO_TX",  NULL,	"FAULT_ALGN", "FAULT_DATA",
		"FAULT_INST", "ARCH_1",	 "ARCH_2", "ARCH_3",	"ARCH_4",     "ARCH_5",
	};
	static const char *const on_arm[] = { "ARM64_FIQ", "ARM64_DEBUG_HALT", "ARM64_DEBUG_EXIT",
					      "ARM64_DEBUG_INST", "ARM64_DEBUG_DATA" };

	if (elf_machine == EM_AARCH64 && type - FIRST_ARCH_TYPE < ARRAY_SIZE(on_arm))
		return on_arm[type - FIRST_ARCH_TYPE];
	return names[type] ?: "UNKNOWN";
}
