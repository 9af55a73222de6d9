/* What the shells' completion scripts offer, from the tables that also feed the parser. */
#pragma once

#include "command.h"

/*
 * `words` are the arguments so far, the unfinished one last. Adds a line for each way to finish
 * it: the whole word, a tab, and its meaning. Where a file is wanted there is none.
 */
void text_add_completions(struct text *out, const struct command *command, const char *const *words,
			  size_t count);

/* The line for `candidate`, if `word` from `stem` on is the start of it. */
void text_add_completion(struct text *out, const char *word, size_t stem, const char *candidate,
			 const char *meaning);
