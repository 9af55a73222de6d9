#include "profile/annotate/annotation.h"

#include "base/escape.h"
#include "base/sort.h"
#include "profile/annotate/annotation_lines.h"
#include "symbols/code/function_code.h"

#include <sys/stat.h>

#define MNEMONIC_WIDTH 7
#define USUAL_INSTRUCTION_SIZE 4

struct annotator {
	struct binaries *binaries;
	struct sources *sources;
	const struct annotation_options *options;
	struct source_files files;
	struct disassembler *disassembler;
	u16 elf_machine; /* of the disassembler */
};

struct annotator *annotator_create(struct binaries *binaries, struct sources *sources,
				   const struct annotation_options *options)
{
	struct annotator *annotator = xmalloc(sizeof(*annotator));

	*annotator = (struct annotator){
		.binaries = binaries,
		.sources = sources,
		.options = options,
		.files.paths = &options->paths,
	};
	return annotator;
}

void annotator_destroy(struct annotator *annotator)
{
	if (!annotator)
		return;
	disassembler_destroy(annotator->disassembler);
	source_files_deinit(&annotator->files);
	free(annotator);
}

static struct error *prepare_disassembler(struct annotator *annotator, u16 elf_machine)
{
	if (annotator->disassembler && annotator->elf_machine == elf_machine)
		return NULL;
	disassembler_destroy(annotator->disassembler);
	annotator->disassembler = NULL;
	annotator->elf_machine = elf_machine;
	return disassembler_create(elf_machine, annotator->options->syntax,
				   &annotator->disassembler);
}

/* Decodes the instruction at `offset`, which must end by `limit`. */
static struct annotated_instruction *add_instruction(struct annotation *annotation,
						     struct disassembler *disassembler,
						     const struct function_code *code, u64 offset,
						     u64 limit)
{
	const u64 address = code->address + offset;
	struct instruction decoded =
		disassemble(disassembler, code->bytes + offset, limit - offset, address);
	const struct reference target = function_code_reference(code, address, &decoded);
	const bool leaves = decoded.flow != FLOW_NEXT && target.symbol != code->symbol;

	decoded.mnemonic = arena_strdup(&annotation->arena, decoded.mnemonic);
	decoded.operands = arena_strdup(&annotation->arena, decoded.operands);
	annotation->undecoded_count += !decoded.decoded;
	vector_push(&annotation->instructions,
		    (struct annotated_instruction){
			    .code = decoded,
			    .address = address,
			    .bytes = code->bytes + offset,
			    .target_name = target.name,
			    .target_offset = target.offset,
			    .target_index = NO_ID,
			    .callee = leaves && target.symbol && target.symbol->type != STT_OBJECT
					      ? target.symbol
					      : NULL,
			    .line = NO_ID,
		    });
	return &vector_last(&annotation->instructions);
}

/* The hits within the code, by their offset in it. Returns how many there are. */
static size_t order_hits(const struct sampled_function *function, const struct function_code *code,
			 struct sort_item *order)
{
	size_t count = 0;

	for (size_t i = 0; i < function->hit_count; i++) {
		const u64 offset = function->hits[i].address - function->symbol->start;

		if (offset < code->size)
			order[count++] = (struct sort_item){ offset, i };
	}
	radix_sort(order, count);
	return count;
}

/*
 * The processor was at each sampled address, so an instruction starts there, even if data in the
 * code has put the decoder out of step. Not so in the kernel, which patches its instructions.
 */
static void decode_function(struct annotation *annotation, struct disassembler *disassembler,
			    const struct function_code *code,
			    const struct sampled_function *function)
{
	AUTO_FREE struct sort_item *hits = xcalloc(function->hit_count, sizeof(*hits));
	const size_t count = order_hits(function, code, hits);
	const bool trusts_hits = !dso_in_kernel(function->dso);
	size_t charged = 0, ahead = 0;

	vector_reserve(&annotation->instructions, MIN(code->size, MiB) / USUAL_INSTRUCTION_SIZE);
	for (u64 offset = 0; offset < code->size;) {
		while (ahead < count && hits[ahead].key <= offset)
			ahead++;

		const u64 limit = trusts_hits && ahead < count ? hits[ahead].key : code->size;
		struct annotated_instruction *instruction =
			add_instruction(annotation, disassembler, code, offset, limit);
		struct cost *costs =
			arena_array(&annotation->arena, struct cost, function->event_count);

		instruction->costs = costs;
		offset += instruction->code.size;
		for (; charged < count && hits[charged].key < offset; charged++) {
			const struct code_hit *hit = &function->hits[hits[charged].id];

			cost_add(&costs[hit->event], hit->cost);
			cost_add(&annotation->totals[hit->event], hit->cost);
		}
	}
}

static void link_jumps(struct annotation *annotation)
{
	struct annotated_instruction *all = annotation->instructions.items;
	const size_t count = annotation->instructions.count;

	vector_for_each(instruction, &annotation->instructions) {
		const u64 target = instruction->code.target;

		if (instruction->code.target_kind != TARGET_CODE || !target)
			continue;

		const size_t index = partition_point(count, i, all[i].address < target);

		if (index < count && all[index].address == target) {
			instruction->target_index = index;
			all[index].is_jump_target |= instruction->code.flow == FLOW_JUMP;
		}
	}
}

static void look_up_source(struct annotator *annotator, struct annotation *annotation)
{
	struct annotated_instruction *all = annotation->instructions.items;
	const size_t count = annotation->instructions.count;
	AUTO_FREE struct source_query *queries = xcalloc(count, sizeof(*queries));

	for (size_t i = 0; i < count; i++) {
		queries[i].dso = annotation->dso;
		queries[i].address = annotation->symbol->start + (all[i].address - all[0].address);
	}
	sources_look_up(annotator->sources, queries, count, SOURCE_INLINES | SOURCE_LINES,
			annotator->options->workers);
	annotation->lacks_source = true;
	for (size_t i = 0; i < count; i++) {
		all[i].source = queries[i].answer;
		annotation->lacks_source &= !queries[i].answer.count;
	}
}

/* No later than the file's time, nor than the recording's: a cached copy may be of either. */
static struct timespec build_time(const struct dso *dso, const char *path)
{
	const struct timespec recorded = dso->origin->finished;
	struct stat status;

	if (stat(path, &status) || (recorded.tv_sec && recorded.tv_sec < status.st_mtim.tv_sec))
		return recorded;
	return status.st_mtim;
}

struct error *annotate(struct annotator *annotator, const struct sampled_function *function,
		       struct annotation *annotation)
{
	struct binary *binary = binaries_get(annotator->binaries, function->dso);
	CLEANUP(function_code_deinit) struct function_code code = {};

	*annotation = (struct annotation){
		.dso = function->dso,
		.symbol = function->symbol,
		.name = symtab_name(binary_symtab(binary), function->symbol),
		.event_count = function->event_count,
	};
	TRY(function_code_init(&code, binary, function->symbol, &annotation->arena));
	TRY(prepare_disassembler(annotator, code.elf_machine));

	annotation->totals = arena_array(&annotation->arena, struct cost, function->event_count);
	decode_function(annotation, annotator->disassembler, &code, function);
	link_jumps(annotation);
	if (annotator->options->source)
		look_up_source(annotator, annotation);
	annotation_gather_lines(annotation, &annotator->files,
				build_time(function->dso, code.path));
	return NULL;
}

void annotation_deinit(struct annotation *annotation)
{
	vector_deinit(&annotation->instructions);
	vector_deinit(&annotation->files);
	vector_deinit(&annotation->lines);
	arena_deinit(&annotation->arena);
}

static void add_target(struct text *text, const struct annotated_instruction *instruction)
{
	if (instruction->code.target || !instruction->target_name)
		text_add_hex(text, instruction->code.target, 1);
	if (!instruction->target_name)
		return;
	text_add(text, instruction->code.target ? " <" : "<");
	text_add_escaped(text, instruction->target_name);
	if (instruction->target_offset) {
		text_add(text, "+0x");
		text_add_hex(text, instruction->target_offset, 1);
	}
	text_add_char(text, '>');
}

void text_add_instruction(struct text *text, const struct annotated_instruction *instruction)
{
	const struct instruction *code = &instruction->code;

	text_add(text, code->mnemonic);
	if (*code->operands || code->target_kind == TARGET_CODE)
		text_repeat(text, ' ', MAX(1, MNEMONIC_WIDTH - (ptrdiff_t)strlen(code->mnemonic)));
	text_add(text, code->operands);
	if (code->target_kind == TARGET_DATA)
		text_add(text, "  # ");
	if (code->target_kind != TARGET_NONE)
		add_target(text, instruction);
}
