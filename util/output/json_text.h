/* Pieces of JSON, for writers that stream. */
#pragma once

#include "base/text.h"

/* Quoted; `null` for NULL. A byte that is not UTF-8 becomes the four characters \xNN. */
void json_add_string(struct text *out, const char *string);

/* A comma, unless this is the first thing in its array or object. */
void json_add_comma(struct text *out);

/* The name of a member, which needs no escaping, after a comma if it needs one. */
void json_add_key(struct text *out, const char *key);
