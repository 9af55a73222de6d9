/* Sets of numbers, such as CPUs, written as runs: `0-3,8`. */
#pragma once

#include "base/cursor.h"
#include "base/text.h"

/* The set bits of `count` words of `word_size` bytes, which is 4 or 8. */
void text_add_bit_runs(struct text *out, struct cursor *words, u64 count, size_t word_size);

/* A CPU map as records store it: a list, a mask or a range. `Any CPU` is -1. */
void text_add_cpu_map(struct text *out, struct cursor *map);
