/* The GNU build id of a binary, as a recording stores it: cut or padded to at most 20 bytes. */
#pragma once

#include "base/text.h"

#define BUILD_ID_LIMIT 20

struct build_id {
	u8 length;		  /* 0: none */
	u8 bytes[BUILD_ID_LIMIT]; /* zeros after `length` */
};

static inline void text_add_build_id(struct text *out, const struct build_id *id)
{
	for (unsigned i = 0; i < id->length; i++)
		text_add_hex(out, id->bytes[i], 2);
}
