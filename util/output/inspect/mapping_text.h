/* A mapping's permissions, as every listing spells them. */
#pragma once

#include "base/text.h"

#include <sys/mman.h>

/* Such as `r-xp`. */
static inline void text_add_permissions(struct text *out, u32 protection, u32 flags)
{
	text_add_char(out, protection & PROT_READ ? 'r' : '-');
	text_add_char(out, protection & PROT_WRITE ? 'w' : '-');
	text_add_char(out, protection & PROT_EXEC ? 'x' : '-');
	text_add_char(out, flags & MAP_SHARED ? 's' : 'p');
}
