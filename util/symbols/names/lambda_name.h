/* Compilers number the lambdas of a function or a file, so adding one renames those after it. */
#pragma once

#include "base/types.h"

/* The characters at which such a number can start, besides digits. */
#define LAMBDA_MARKS "#$/"

/* The length of the lambda's number that starts at `at`, with its mark; 0 if none does. */
size_t lambda_number(const char *name, const char *at);
