#include "probes.h"

#include "stacks/unwind/cfi.h"
#include "stacks/unwind/frame_info.h"
#include "stacks/unwind/unwind_step.h"
#include "stacks/unwind/unwind_tables.h"
#include "symbols/code/function_code.h"
#include "symbols/code/x86_length.h"
#include "symbols/names/demangle.h"
#include "symbols/names/stable_name.h"
#include "symbols/source/source.h"

#define ADDRESS_COUNT 64
#define KERNEL_TEXT 0xffffffff9a000000
#define STACK_WORDS 16
#define STACK_START 0x7000

static void probe_name(const u8 *input, size_t size)
{
	AUTO_FREE char *name = xstrndup((const char *)input, size);
	CLEANUP(text_deinit) struct text text = { 0 };

	if (!demangle(&text, name, DEMANGLE_BARE))
		require(!text.count, "a name that is not mangled left text behind");
	demangle(&text, name, DEMANGLE_FULL);
	text_add_stable_name(&text, name);
}

static void decode_all(u16 machine, const u8 *input, size_t size)
{
	struct disassembler *disassembler;

	require(!disassembler_create(machine, SYNTAX_ATT, &disassembler), "Capstone is missing");
	for (size_t at = 0; at < size;) {
		const size_t length = disassemble(disassembler, input + at, size - at, at).size;

		require(length && length <= size - at, "an instruction has an impossible length");
		at += length;
	}
	disassembler_destroy(disassembler);
}

static void probe_instructions(const u8 *input, size_t size)
{
	const size_t length = x86_instruction_length(input, size);

	require(x86_instruction_length(input, length) == length,
		"the length of an instruction depends on what follows it");
	disassembler_preload();
	decode_all(EM_X86_64, input, size);
	decode_all(EM_AARCH64, input, size);
}

/* The file /program or /module.ko, and addresses all over its code. */
struct subject {
	struct symbol_options options;
	struct origin origin;
	struct dso dso;
	struct binaries *binaries;
	struct binary *binary; /* NULL if a kernel image was refused outright */
	u64 first, step;
};

static void subject_init(struct subject *subject, enum dso_kind kind)
{
	const char *path = kind == DSO_MODULE ? "/module.ko" : "/program";

	*subject = (struct subject){
		.options = { .symfs = "root", .demangle = true, .unnamed = UNNAMED_BY_FUNCTION },
		.dso = { .id = 1, kind, "subject", path, &subject->origin },
	};
	if (kind == DSO_KERNEL) {
		subject->options.vmlinux = "root/program";
		subject->dso.reference_symbol = "_text";
		subject->dso.reference_address = KERNEL_TEXT;
	}

	struct error *error = binaries_create(&subject->options, &subject->binaries);
	require(!error || kind == DSO_KERNEL, "root/ is missing");
	if (error)
		error_destroy(error);
	else
		subject->binary = binaries_get(subject->binaries, &subject->dso);
}

static void subject_deinit(struct subject *subject)
{
	binaries_destroy(subject->binaries);
}

static void spread_addresses(struct subject *subject)
{
	const struct elf_file *code = binary_code(subject->binary);
	const struct elf_section *text = code ? elf_file_section(code, ".text") : NULL;

	subject->origin.elf_machine = code ? code->header.e_machine : EM_NONE;
	if (!text)
		return;

	const GElf_Shdr *first = &(elf_file_section(code, ".plt") ?: text)->header;
	subject->first =
		dso_in_kernel(&subject->dso) ? subject->dso.reference_address : first->sh_offset;
	subject->step =
		(text->header.sh_offset + text->header.sh_size - first->sh_offset) / ADDRESS_COUNT +
		1;
}

static u64 address_at(const struct subject *subject, size_t index)
{
	return subject->first + index * subject->step;
}

/* Names whatever a function might refer to: the start of each section, such as the GOT. */
static void follow_references(struct binary *binary, const struct symbol *symbol)
{
	CLEANUP(arena_deinit) struct arena names = { 0 };
	CLEANUP(function_code_deinit) struct function_code code;
	struct error *error = function_code_init(&code, binary, symbol, &names);

	if (error) {
		error_destroy(error);
		return;
	}
	hash_bytes(code.bytes, code.size);
	vector_for_each(section, &binary_code(binary)->sections) {
		struct instruction instruction = { .size = 15,
						   .target_kind = TARGET_DATA,
						   .target = section->header.sh_addr };

		function_code_reference(&code, code.address, &instruction);
	}
}

static void look_up_symbols(struct subject *subject)
{
	const struct symtab *symtab = binary_symtab(subject->binary);
	const struct symbol *last = NULL;

	spread_addresses(subject);
	for (size_t i = 0; i < ADDRESS_COUNT; i++) {
		const u64 address = address_at(subject, i);
		const struct symbol *symbol = symtab_find(symtab, address);

		if (!symbol)
			continue;
		require(symbol->start <= address && address < symbol->end,
			"a symbol does not contain its address");
		symtab_name(symtab, symbol);
		last = symbol;
	}
	if (last)
		follow_references(subject->binary, last);
}

static void look_up_lines(struct subject *subject)
{
	struct sources *sources = sources_create(subject->binaries, &subject->options);
	struct source_query queries[ADDRESS_COUNT];

	spread_addresses(subject);
	for (size_t i = 0; i < ADDRESS_COUNT; i++)
		queries[i] = (struct source_query){ &subject->dso, address_at(subject, i) };
	sources_look_up(sources, queries, ADDRESS_COUNT, SOURCE_LINES | SOURCE_INLINES, 1);
	sources_destroy(sources);
}

static void step_once(const struct architecture *architecture, const struct unwind_rule *rule)
{
	u64 stack[STACK_WORDS];
	struct unwind_state state = {
		.architecture = architecture,
		.stack = { (const u8 *)stack, STACK_START, sizeof(stack) },
		.floor = STACK_START,
	};

	for (size_t i = 0; i < STACK_WORDS; i++)
		stack[i] = STACK_START + (i + 2) * sizeof(u64);
	for (unsigned number = 0; number < architecture->register_count; number++)
		register_set(&state.registers, number, stack[0]);
	register_set(&state.registers, architecture->sp, STACK_START);
	if (step_by_rule(&state, rule) && !rule->signal_frame)
		require(state.floor > STACK_START, "a step did not move up the stack");
}

static void probe_unwind_rules(UNUSED const u8 *input, UNUSED size_t size)
{
	CLEANUP(subject_deinit) struct subject subject;

	subject_init(&subject, DSO_FILE);
	spread_addresses(&subject);

	struct unwind_tables *tables = unwind_tables_create(subject.binaries);
	struct unwind_table *table = unwind_tables_get(tables, &subject.dso);
	for (size_t i = 0; i < ADDRESS_COUNT; i += 2) {
		const struct unwind_rule *rule = unwind_table_rule(table, address_at(&subject, i));

		unwind_table_return_site(table, address_at(&subject, i));
		if (rule)
			step_once(architecture_of(subject.origin.elf_machine), rule);
	}
	unwind_tables_destroy(tables);
}

/* The table follows 16 bytes of code. */
static void probe_jit_frames(const u8 *input, size_t size)
{
	const u64 code = 0x1000, code_size = 16;
	const struct frame_section section = { cursor_over(input, size, false), code + code_size,
					       sizeof(u64), true };
	const struct architecture *architecture = architecture_of(EM_X86_64);
	CLEANUP(arena_deinit) struct arena rules = { 0 };
	struct frame_entry entry;

	for (u64 address = code; address < code + code_size; address += 5) {
		const struct unwind_rule *rule =
			frame_info_in_section(&section, address, &entry)
				? cfi_rule(&entry, address, architecture, &rules)
				: NULL;

		if (rule)
			step_once(architecture, rule);
	}
}

static void probe_symbols(UNUSED const u8 *input, UNUSED size_t size)
{
	CLEANUP(subject_deinit) struct subject subject;

	subject_init(&subject, DSO_FILE);
	look_up_symbols(&subject);
	binary_is_program_text(subject.binary, subject.first, address_at(&subject, 1));
}

static void probe_lines(UNUSED const u8 *input, UNUSED size_t size)
{
	CLEANUP(subject_deinit) struct subject subject;

	subject_init(&subject, DSO_FILE);
	look_up_lines(&subject);
}

static void probe_module(UNUSED const u8 *input, UNUSED size_t size)
{
	CLEANUP(subject_deinit) struct subject subject;

	subject_init(&subject, DSO_MODULE);
	look_up_symbols(&subject);
	look_up_lines(&subject);
}

static void probe_kernel(UNUSED const u8 *input, UNUSED size_t size)
{
	CLEANUP(subject_deinit) struct subject subject;

	subject_init(&subject, DSO_KERNEL);
	if (subject.binary)
		look_up_symbols(&subject);
}

fuzz_probe *fuzz_probe_named(const char *name)
{
	static const struct {
		const char *name;
		fuzz_probe *probe;
	} probes[] = {
		{ "name", probe_name },
		{ "instructions", probe_instructions },
		{ "symbols", probe_symbols },
		{ "lines", probe_lines },
		{ "module", probe_module },
		{ "kernel", probe_kernel },
		{ "unwind_rules", probe_unwind_rules },
		{ "jit_frames", probe_jit_frames },
	};

	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		if (string_equal(name, probes[i].name))
			return probes[i].probe;
	return NULL;
}
