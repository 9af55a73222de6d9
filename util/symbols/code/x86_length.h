/*
 * The length of an x86-64 instruction, from the shape of its encoding alone. That shape is also
 * known for instructions that are newer than the disassembler.
 */
#pragma once

#include "base/types.h"

/* 0 if the bytes begin no instruction, or end within it. */
size_t x86_instruction_length(const u8 *bytes, size_t size);
