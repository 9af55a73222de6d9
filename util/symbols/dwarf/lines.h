/*
 * The line table of one unit. libdw would store and sort every row, which takes most of the time
 * and memory of a report by line. Here the rows stream past the addresses that were sampled.
 */
#pragma once

#include "base/arena.h"
#include "symbols/dwarf/handle.h"
#include "symbols/dwarf/probe.h"

struct line_file {
	const char *name;
	u64 directory;
	const char *path; /* joined at first use */
};

typedef VECTOR(struct line_file) line_file_vector;

struct line_table {
	const struct debug_file *file;
	const char *unit_directory; /* where the compiler ran; may be NULL */
	line_file_vector directories, files;
	struct cursor program;
	const u8 *operand_counts; /* of each standard opcode, from 1 */
	u8 offset_size;
	u8 instruction_size;
	u8 opcode_base;
	u8 line_range;
	int8_t line_base;
	bool is_damaged; /* as far as it has been read */
};

/* Reads the header. The table is empty if the unit has none, or a damaged one. */
void line_table_init(struct line_table *table, const struct debug_file *file, Dwarf_Die *unit);
void line_table_deinit(struct line_table *table);

/* Sets the file and line of each probe that the table covers. */
void line_table_find(struct line_table *table, struct probes probes);

/* The whole path of a file, which is allocated in `arena`; NULL if there is no such file. */
const char *line_table_path(struct line_table *table, u32 file, struct arena *arena);
