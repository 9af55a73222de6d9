/*
 * The text of /proc/kallsyms or of a copy: lines of `ADDRESS LETTER NAME`, with a tab and
 * `[MODULE]` after those of modules. It has over 100,000 of them, so it is parsed only where it is
 * searched.
 */
#pragma once

#include "symbols/names/symtab_builder.h"

struct kallsyms_list {
	char *path;
	const char *start, *end; /* NULL if it cannot be read */
	struct text copy;	 /* the text, unless it is mapped */
};

struct kallsyms_list *kallsyms_list_open(const char *path);
void kallsyms_list_close(struct kallsyms_list *list);

/* False for UTF-16, or if a block of the file has become zeros. */
bool kallsyms_list_is_text(const struct kallsyms_list *list);

/* False if the kernel hid the addresses from whoever read it. */
bool kallsyms_list_has_addresses(const struct kallsyms_list *list);

bool kallsyms_list_address_of(const struct kallsyms_list *list, const char *name, u64 *address);

/*
 * Gives a table the symbols of the core kernel, moved up by `shift`. `in_order` promises that the
 * list is as the kernel prints it: by address, and modules last. The list must outlive the table.
 */
void symtab_add_core_kernel(struct symtab *symtab, const struct kallsyms_list *list, u64 shift,
			    bool in_order);

/* Adds the symbols of a module at or above `base`. Returns the address of its first function. */
u64 symtab_add_module(struct symtab *symtab, const struct kallsyms_list *list, const char *name,
		      u64 base);
