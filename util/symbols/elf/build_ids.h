/* Build ids as ELF notes hold them, and as they appear in paths. */
#pragma once

#include "session/format/build_id.h"

/* The GNU build id among ELF notes, and its length; NULL if there is none. */
const u8 *notes_find_build_id(const void *notes, size_t size, bool swap, size_t *length);

/* The id as a recording stores it, which may be only its beginning. */
struct build_id build_id_cut(const u8 *bytes, size_t length);

/* Whether a recorded id, which was perhaps cut or padded with zeros, stands for the found one. */
bool build_id_matches(const struct build_id *recorded, const struct build_id *found);

/* In hexadecimal. The caller frees it. */
char *build_id_digits(const u8 *id, size_t length);

/* `FOLDER/.build-id/xx/rest` and the suffix, for an id that is not empty. The caller frees it. */
char *build_id_path(const char *folder, const u8 *id, size_t length, const char *suffix);
