/* Appending fields in the byte order of the recording. */
#pragma once

#include "script.h"

struct bytes {
	struct text text;
	bool big_endian;
};

void bytes_deinit(struct bytes *bytes);

/* Overwrites a field that was added earlier. */
void set_integer(struct bytes *out, size_t offset, u64 value, size_t width);
void put_integer(struct bytes *out, u64 value, size_t width);

#define put_u8(out, value) put_integer(out, value, 1)
#define put_u16(out, value) put_integer(out, value, 2)
#define put_u32(out, value) put_integer(out, value, 4)
#define put_u64(out, value) put_integer(out, value, 8)

void put_bytes(struct bytes *out, const struct bytes *source);

/* Adds zeros until what was added since `start` is a multiple of `alignment`. */
void put_padding(struct bytes *out, size_t start, size_t alignment);

/* A string as records hold it: terminated and padded to 8. */
void put_name(struct bytes *out, struct line *line, const char *string);

/* A string as features hold it: counted, terminated and padded to 64. */
void put_counted_string(struct bytes *out, struct line *line, const char *string);

/* Returns the number of bytes added. */
size_t put_hex(struct bytes *out, struct line *line, const char *digits);

/* A list such as `1,u32:2,text:abc`; NULL adds nothing. Returns the number of bytes added. */
size_t put_items(struct bytes *out, struct line *line, const char *items);
