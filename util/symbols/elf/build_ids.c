#include "symbols/elf/build_ids.h"

#include "base/cursor.h"
#include "base/text.h"

#include <elf.h>

const u8 *notes_find_build_id(const void *notes, size_t size, bool swap, size_t *length)
{
	struct cursor cursor = cursor_over(notes, size, swap);

	while (cursor_left(&cursor)) {
		const u64 name_size = cursor_u32(&cursor);
		const u64 value_size = cursor_u32(&cursor);
		const u32 type = cursor_u32(&cursor);
		const char *name = cursor_bytes(&cursor, roundup(name_size, 4));
		const u8 *value = cursor_bytes(&cursor, value_size);

		if (value && value_size && type == NT_GNU_BUILD_ID &&
		    name_size == sizeof(ELF_NOTE_GNU) && !memcmp(name, ELF_NOTE_GNU, name_size)) {
			*length = value_size;
			return value;
		}
		cursor_bytes(&cursor, -value_size % 4);
	}
	return NULL;
}

struct build_id build_id_cut(const u8 *bytes, size_t length)
{
	struct build_id id = { .length = bytes ? MIN(length, BUILD_ID_LIMIT) : 0 };

	if (id.length)
		memcpy(id.bytes, bytes, id.length);
	return id;
}

bool build_id_matches(const struct build_id *recorded, const struct build_id *found)
{
	return found->length && !memcmp(recorded->bytes, found->bytes, BUILD_ID_LIMIT);
}

char *build_id_digits(const u8 *id, size_t length)
{
	CLEANUP(text_deinit) struct text digits = { 0 };

	for (size_t i = 0; i < length; i++)
		text_add_hex(&digits, id[i], 2);
	return xstrdup(text_string(&digits));
}

char *build_id_path(const char *folder, const u8 *id, size_t length, const char *suffix)
{
	AUTO_FREE char *digits = build_id_digits(id, length);

	return xasprintf("%s/.build-id/%.2s/%s%s", folder, digits, digits + 2, suffix);
}
