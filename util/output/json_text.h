/* Pieces of JSON, for writers that stream. */
#pragma once

#include "base/pool.h"
#include "base/text.h"

/* Quoted; `null` for NULL. A byte that is not UTF-8 becomes the four characters \xNN. */
void json_add_string(struct text *out, const char *string);

/* A comma, unless this is the first thing in its array or object. */
void json_add_comma(struct text *out);

/* The name of a member, which needs no escaping, after a comma if it needs one. */
void json_add_key(struct text *out, const char *key);

/* Each opens what the caller closes: a member that is an array, and an object in an array. */
void json_begin_array(struct text *out, const char *key);
void json_begin_object(struct text *out);

/* A string in an array. */
void json_add_item(struct text *out, const char *string);

/*
 * Closes a string whose opening quote is just before `start`. The text since then must be
 * printable, and is escaped here if it needs that.
 */
void json_finish_string(struct text *out, size_t start);

/* Whole members. */
void json_add_string_member(struct text *out, const char *key, const char *string);
void json_add_number_member(struct text *out, const char *key, u64 number);
void json_add_bool_member(struct text *out, const char *key, bool value);
void json_add_pool_member(struct text *out, const char *key, const struct pool *strings);
