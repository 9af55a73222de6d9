#include "stacks/unwind/unwind_tables.h"

#include "base/int_map.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/workers.h"
#include "stacks/unwind/cfi.h"
#include "stacks/unwind/frame_info.h"
#include "symbols/elf/elf_file.h"
#include "symbols/elf/gopclntab.h"
#include "symbols/jit/jitdump.h"

/* Enough for the calls that the dynamic loader makes from its entry point. */
#define START_UP_CODE_SIZE 128

struct unwind_table {
	struct binary *binary;
	const struct architecture *architecture;
	/* Without either there are no rules. */
	const struct elf_file *code;
	const struct jitdump *dump;

	pthread_mutex_t lock;	   /* guards the rest */
	struct frame_info *frames; /* NULL until a rule is needed */
	struct int_map rules;	   /* by address */
	struct arena arena;
};

struct unwind_tables {
	struct binaries *binaries;
	pthread_mutex_t lock;
	VECTOR(struct unwind_table *) by_dso;
};

struct unwind_tables *unwind_tables_create(struct binaries *binaries)
{
	struct unwind_tables *tables = xcalloc(1, sizeof(*tables));

	tables->binaries = binaries;
	pthread_mutex_init(&tables->lock, NULL);
	return tables;
}

struct binaries *unwind_tables_binaries(const struct unwind_tables *tables)
{
	return tables->binaries;
}

static void table_destroy(struct unwind_table *table)
{
	if (!table)
		return;
	frame_info_destroy(table->frames);
	int_map_deinit(&table->rules);
	arena_deinit(&table->arena);
	pthread_mutex_destroy(&table->lock);
	free(table);
}

void unwind_tables_destroy(struct unwind_tables *tables)
{
	if (!tables)
		return;
	vector_for_each(table, &tables->by_dso)
		table_destroy(*table);
	vector_deinit(&tables->by_dso);
	pthread_mutex_destroy(&tables->lock);
	free(tables);
}

static struct unwind_table *table_create(struct binaries *binaries, const struct dso *dso)
{
	struct unwind_table *table = xcalloc(1, sizeof(*table));

	pthread_mutex_init(&table->lock, NULL);
	if (!dso->origin ||
	    (dso->origin->elf_machine && !architecture_of(dso->origin->elf_machine)))
		return table;

	struct binary *binary = binaries_get(binaries, dso);
	const struct elf_file *code =
		dso->kind == DSO_FILE || dso->kind == DSO_VDSO ? binary_code(binary) : NULL;

	table->architecture = architecture_of(dso->origin->elf_machine
						      ?: code ? code->header.e_machine
							      : EM_NONE);
	if (!table->architecture)
		return table;
	table->binary = binary;
	table->code = code;
	table->dump = dso->kind == DSO_JITDUMP ? binary_timed_jitdump(binary) : NULL;
	return table;
}

struct unwind_table *unwind_tables_get(struct unwind_tables *tables, const struct dso *dso)
{
	LOCKED(&tables->lock);

	while (tables->by_dso.count <= dso->id)
		vector_push(&tables->by_dso, NULL);
	if (!tables->by_dso.items[dso->id])
		tables->by_dso.items[dso->id] = table_create(tables->binaries, dso);
	return tables->by_dso.items[dso->id];
}

static bool in_plt(const struct elf_file *file, u64 offset)
{
	vector_for_each(section, &file->sections)
		if (section->bytes && offset - section->header.sh_offset < section->header.sh_size)
			return string_starts_with(section->name, ".plt") ||
			       string_equal(section->name, ".iplt");
	return false;
}

static struct code code_at(const struct unwind_table *table, u64 address)
{
	return (struct code){ table->code->bytes, table->code->size, address };
}

static bool is_signal_return(const struct unwind_table *table, u64 address)
{
	return code_has(code_at(table, address), 0, table->architecture->signal_return,
			table->architecture->signal_return_size);
}

enum return_site unwind_table_return_site(const struct unwind_table *table, u64 address)
{
	if (!table->code)
		return AFTER_CALL;
	if (is_signal_return(table, address))
		return SIGNAL_RETURN;
	return table->architecture->follows_call(code_at(table, address)) ? AFTER_CALL
									  : AFTER_NO_CALL;
}

/* Includes the byte before that code, where a return address is looked up, and the one after. */
static bool in_signal_return(const struct unwind_table *table, u64 address)
{
	for (int back = -1; back <= table->architecture->signal_return_size; back++)
		if (is_signal_return(table, address - back))
			return true;
	return false;
}

static bool enters_resolver(const struct unwind_table *table, u64 address)
{
	const struct architecture *architecture = table->architecture;

	return architecture->enters_resolver &&
	       architecture->enters_resolver(code_at(table, address));
}

/* Go's own table survives stripping, and unlike its .debug_frame knows a switch of stacks. */
static const struct unwind_rule *rule_without_eh_frame(struct unwind_table *table, u64 elf_address)
{
	static const struct unwind_rule no_caller = { .outermost = true };
	const struct go_function *go = binary_go_function(table->binary, elf_address);
	struct frame_entry entry;
	u32 frame_size;

	if (go && go->ends_stack)
		return &no_caller;
	if (go && go_frame_size(go, elf_address, &frame_size))
		return go_rule(frame_size, table->architecture, &table->arena);
	if (!frame_info_in_debug_frame(table->frames, elf_address, &entry))
		return NULL;
	return cfi_rule(&entry, elf_address, table->architecture, &table->arena);
}

static const struct unwind_rule *decode_rule(struct unwind_table *table, u64 address)
{
	const struct architecture *architecture = table->architecture;
	struct frame_entry entry;
	u64 elf_address;

	if (!table->frames)
		table->frames = frame_info_create(table->binary);
	if (!binary_elf_address(table->binary, address, &elf_address))
		return NULL;

	const struct unwind_rule *rule =
		frame_info_in_eh_frame(table->frames, elf_address, &entry)
			? cfi_rule(&entry, elf_address, architecture, &table->arena)
			: NULL;

	/* Tables for this code are often missing, and on AArch64 skip the interrupted function. */
	if ((!rule || rule->signal_frame) && in_signal_return(table, address))
		return signal_return_rule(architecture, &table->arena);
	if (rule ? enters_resolver(table, address) : in_plt(table->code, address))
		return plt_rule(code_at(table, address), architecture, &table->arena);
	return rule ?: rule_without_eh_frame(table, elf_address);
}

static const struct unwind_rule *decode_generated_rule(struct unwind_table *table, u64 address)
{
	const struct frame_section section = jitdump_frames_at(table->dump, address);
	struct frame_entry entry;

	return frame_info_in_section(&section, address, &entry)
		       ? cfi_rule(&entry, address, table->architecture, &table->arena)
		       : NULL;
}

bool unwind_table_starts_program(const struct unwind_table *table, u64 address)
{
	u64 elf_address;

	return table->code && binary_elf_address(table->binary, address, &elf_address) &&
	       elf_address - table->code->header.e_entry < START_UP_CODE_SIZE;
}

const struct unwind_rule *unwind_table_rule(struct unwind_table *table, u64 address)
{
	const u64 undecoded = UINT64_MAX;

	if (!table->code && !table->dump)
		return NULL;

	LOCKED(&table->lock);
	u64 *rule = int_map_at(&table->rules, address, undecoded);

	if (*rule == undecoded)
		*rule = (uintptr_t)(table->dump ? decode_generated_rule(table, address)
						: decode_rule(table, address));
	return (const struct unwind_rule *)(uintptr_t)*rule;
}
