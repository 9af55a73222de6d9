/* Instructions per cycle: the cycles of a function's blocks, set against their instructions. */
#include "profile/keys/blocks.h"

#include "symbols/code/function_code.h"
#include "symbols/code/x86_length.h"

struct measuring {
	struct blocks *blocks;
	const struct scan *scan;
};

/* The addresses of a function's instructions, within the DSO. None if they cannot be told. */
static u64_vector list_instructions(struct binary *binary, const struct symbol *symbol)
{
	CLEANUP(arena_deinit) struct arena names = { 0 };
	CLEANUP(function_code_deinit) struct function_code code;
	struct error *error = function_code_init(&code, binary, symbol, &names);
	u64_vector addresses = { 0 };

	if (error) {
		error_destroy(error);
		return addresses;
	}
	if (code.elf_machine != EM_X86_64 && code.elf_machine != EM_AARCH64)
		return addresses;
	for (size_t at = 0; at < code.size;) {
		vector_push(&addresses, symbol->start + at);
		at += code.elf_machine == EM_AARCH64
			      ? AARCH64_INSTRUCTION_SIZE
			      : x86_instruction_length(code.bytes + at, code.size - at) ?: 1;
	}
	return addresses;
}

/* The blocks ascend by their ends, and may overlap. */
static struct throughput throughput_of(const struct block_of_code *blocks, size_t count,
				       const u64_vector *instructions)
{
	const u64 *addresses = instructions->items;
	size_t covered = 0, covered_from = instructions->count;
	u64 executed = 0, cycles = 0;

	for (const struct block_of_code *block = blocks + count; block-- > blocks;) {
		const size_t first =
			partition_point(instructions->count, i, addresses[i] < block->start);
		const size_t end =
			partition_point(instructions->count, i, addresses[i] <= block->end);

		if (!block->whole.runs || first == end || addresses[first] != block->start)
			continue;
		executed += (end - first) * block->whole.runs;
		cycles += block->whole.cycles;
		if (first < covered_from) {
			covered += MIN(end, covered_from) - first;
			covered_from = first;
		}
	}
	if (!cycles)
		return (struct throughput){ 0 };
	return (struct throughput){ (double)executed / (double)cycles,
				    percent_of(covered, instructions->count) };
}

static void measure_function(void *context, size_t index, unsigned worker UNUSED)
{
	const struct measuring *measuring = context;
	const struct scan *scan = measuring->scan;
	const u32 *start = &measuring->blocks->function_starts.items[index];
	const struct block_of_code *first = &measuring->blocks->all.items[*start];
	u64_vector instructions = list_instructions(
		binaries_get(scan->binaries, scan->dsos.all.items[first->dso]), first->symbol);

	measuring->blocks->throughputs[index] =
		throughput_of(first, start[1] - start[0], &instructions);
	vector_deinit(&instructions);
}

void blocks_measure_throughput(struct blocks *blocks, const struct scan *scan, unsigned workers)
{
	vector_for_each(block, &blocks->all)
		if (block == blocks->all.items ||
		    compare_block_function(block - 1, block->event, block->dso, block->symbol))
			vector_push(&blocks->function_starts, block - blocks->all.items);

	const size_t count = blocks->function_starts.count;
	vector_push(&blocks->function_starts, blocks->all.count);
	blocks->throughputs = xcalloc(count, sizeof(*blocks->throughputs));
	parallel_for(workers, count, measure_function, &(struct measuring){ blocks, scan });
}

static int compare_function(const struct blocks *blocks, size_t index, u32 event,
			    const struct place *place)
{
	return compare_block_function(&blocks->all.items[blocks->function_starts.items[index]],
				      event, place->dso, place->symbol);
}

struct throughput blocks_throughput(const struct blocks *blocks, u32 event,
				    const struct place *place)
{
	const size_t count = blocks->function_starts.count - 1;
	const size_t found =
		partition_point(count, i, compare_function(blocks, i, event, place) < 0);

	return found < count && !compare_function(blocks, found, event, place)
		       ? blocks->throughputs[found]
		       : (struct throughput){ 0 };
}

void blocks_deinit(struct blocks *blocks)
{
	vector_deinit(&blocks->all);
	vector_deinit(&blocks->function_starts);
	free(blocks->cycles);
	free(blocks->throughputs);
}
