/*
 * perf's choice among the symbols at one address. Where only their names can decide, which means
 * demangling them, the choice is put off until a report asks symtab_raw_name() for that symbol.
 */
#pragma once

#include "symbols/names/symtab_builder.h"

/* After the last ELF table: sorts, gives each symbol an end, and keeps one for each address. */
void symtab_settle_elf(struct symtab *symtab);
