/*
 * The unwind rules of all binaries, shared by all threads. A rule is decoded when it is first
 * asked for, and lasts as long as the tables. Addresses are those within the DSO.
 */
#pragma once

#include "stacks/architecture.h"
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

/* Whether this is where a signal handler returns to: a return address that follows no call. */
bool unwind_table_is_signal_return(const struct unwind_table *table, u64 address);

/* False if the instructions show that nothing can return to the address. */
bool unwind_table_may_return_to(const struct unwind_table *table, u64 address);
