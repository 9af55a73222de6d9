/* The syntax of a script: lines of `command key=value flag ...`, whose numbers are expressions. */
#pragma once

#include "base/text.h"

#define LOOP_DEPTH 3

struct argument {
	const char *key;
	const char *value; /* empty for a flag */
	bool used;
};

/* What expressions can refer to. */
struct scope {
	u64 counters[LOOP_DEPTH]; /* i, j and k */
	u64 random_state;
	VECTOR(struct argument) defaults;
};

struct line {
	unsigned number;
	const char *command; /* NULL for a blank line or a comment */
	VECTOR(struct argument) arguments;
	struct scope *scope;
};

/* A table of these ends with a NULL name. */
struct named_value {
	const char *name;
	u64 value;
};

/* Cuts `text` in place; the line points into it. */
void line_parse(struct line *line, char *text);
_Noreturn void line_fail(const struct line *line, const char *format, ...) PRINTF_LIKE(2, 3);

/* Fails if the command did not ask for one of the line's arguments, which is then a typo. */
void line_check_used(const struct line *line);

/* The text of an argument, from the line or else from the defaults; NULL if it is in neither. */
const char *line_value(struct line *line, const char *key);

u64 line_number(struct line *line, const char *key, u64 fallback);
u64 line_choice(struct line *line, const char *key, const struct named_value *names, u64 fallback);

/* A set of bits: `a,b` replaces the fallback, and `+a,-b` changes it. */
u64 line_bits(struct line *line, const char *key, const struct named_value *names, u64 fallback);

/* Appends a string with its escapes and {expressions} replaced. */
void line_expand(struct line *line, const char *string, struct text *out);
u64 line_evaluate(struct line *line, const char *expression);

struct list {
	char *copy;
	string_vector parts;
};

/* NULL and "" give an empty list. */
struct list list_split(const char *string, const char *separators);
void list_deinit(struct list *list);

/* The number at `index`, or 0 past the end. */
u64 list_number(struct line *line, const struct list *list, size_t index);
