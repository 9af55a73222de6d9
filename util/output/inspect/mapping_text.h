/* The parts of a mapping that every listing spells alike. */
#pragma once

#include "base/text.h"
#include "session/format/build_id.h"

#include <sys/mman.h>

/* Such as `r-xp`. */
static inline void text_add_permissions(struct text *out, u32 protection, u32 flags)
{
	text_add_char(out, protection & PROT_READ ? 'r' : '-');
	text_add_char(out, protection & PROT_WRITE ? 'w' : '-');
	text_add_char(out, protection & PROT_EXEC ? 'x' : '-');
	text_add_char(out, flags & MAP_SHARED ? 's' : 'p');
}

static inline void text_add_build_id(struct text *out, const struct build_id *id)
{
	for (unsigned i = 0; i < id->length; i++)
		text_add_hex(out, id->bytes[i], 2);
}
