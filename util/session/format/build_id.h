/* The GNU build id of a binary, as a recording stores it: cut or padded to at most 20 bytes. */
#pragma once

#include "base/types.h"

#define BUILD_ID_LIMIT 20

struct build_id {
	u8 length;		  /* 0: none */
	u8 bytes[BUILD_ID_LIMIT]; /* zeros after `length` */
};
