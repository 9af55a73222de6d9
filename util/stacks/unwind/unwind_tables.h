/*
 * The unwind rules of all binaries, shared by all threads. A rule is decoded when it is first
 * asked for, and lasts as long as the tables. Addresses are those within the DSO.
 */
#pragma once

#include "stacks/unwind/architecture.h"
#include "symbols/binary.h"

struct unwind_tables;
struct unwind_table;

struct unwind_tables *unwind_tables_create(struct binaries *binaries);
void unwind_tables_destroy(struct unwind_tables *tables);
struct binaries *unwind_tables_binaries(const struct unwind_tables *tables);

/* Takes a lock, so keep the result. */
struct unwind_table *unwind_tables_get(struct unwind_tables *tables, const struct dso *dso);

/* NULL if the binary is missing or says nothing about the address. Takes a lock. */
const struct unwind_rule *unwind_table_rule(struct unwind_table *table, u64 address);

/* Whether the address is in the first instructions from the entry point. */
bool unwind_table_starts_program(const struct unwind_table *table, u64 address);

enum return_site {
	AFTER_CALL, /* or there are no instructions to tell by */
	SIGNAL_RETURN,
	AFTER_NO_CALL, /* garbage, or where a trampoline was made to return to */
};

/* What the instructions say about a return address. */
enum return_site unwind_table_return_site(const struct unwind_table *table, u64 address);
