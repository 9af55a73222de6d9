/* A kernel module is not linked, so its DWARF is full of blanks that relocations fill in. */
#pragma once

#include "symbols/elf/elf_file.h"

/*
 * Applies the relocations for the ELF section `target` to a copy of its contents. `.text` is put at
 * address 0, and the other sections out of its way. Fails for an architecture that is not known.
 */
bool relocate_debug_section(const struct elf_file *file, size_t target, u8 *bytes, size_t size);
