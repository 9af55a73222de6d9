#include "symbols/source/source_unit.h"

#include "symbols/dwarf/lines.h"
#include "symbols/names/demangle.h"

#include <string.h>

struct resolver {
	struct source_worker *worker;
	struct unit_request *request;
	struct line_table lines; /* empty unless lines were asked for */
};

void source_worker_deinit(struct source_worker *worker)
{
	arena_deinit(&worker->answers);
	pool_deinit(&worker->raw_names);
	vector_deinit(&worker->demangled);
}

/* A copy that outlives the unit. Small functions are inlined all over, so each is done once. */
static const char *shown_name(struct resolver *resolver, const char *raw)
{
	struct source_worker *worker = resolver->worker;

	if (!raw)
		return NULL;

	const u32 id = pool_add(&worker->raw_names, raw, strlen(raw));
	const char *kept = pool_string(&worker->raw_names, id);

	if (id == worker->demangled.count)
		vector_push(&worker->demangled, NULL);
	if (!resolver->request->demangle)
		return kept;

	const char **name = &worker->demangled.items[id];

	if (!*name) {
		CLEANUP(text_deinit) struct text plain = {};

		*name = demangle(&plain, raw, DEMANGLE_FULL)
				? arena_string(&worker->answers, plain.items, plain.count)
				: kept;
	}
	return *name;
}

static struct source_frame frame_at(struct resolver *resolver, u32 file, u32 line)
{
	const char *path = line_table_path(&resolver->lines, file, &resolver->worker->answers);

	return (struct source_frame){ .file = path, .line = path ? line : 0 };
}

static struct source_chain chain_of(struct resolver *resolver, const struct probe *probe)
{
	u32 count = 1;

	if (!probe->has_line && !probe->in_function)
		return (struct source_chain){};
	for (const struct inlined_call *call = probe->innermost; call; call = call->outer)
		count++;

	struct source_frame *frames =
		arena_array(&resolver->worker->answers, struct source_frame, count);
	struct source_frame *frame = frames;

	if (probe->has_line)
		*frame = frame_at(resolver, probe->file, probe->line);
	for (const struct inlined_call *call = probe->innermost; call; call = call->outer) {
		frame->function = shown_name(resolver, call->function);
		*++frame = frame_at(resolver, call->file, call->line);
	}
	return (struct source_chain){ frames, count };
}

static struct probes probes_for(const struct unit_request *request, struct arena *arena)
{
	struct probes probes = { arena_array(arena, struct probe, request->count), 0 };

	for (size_t i = 0; i < request->count; i++)
		if (!i || request->items[i].key != request->items[i - 1].key)
			probes.items[probes.count++].address = request->items[i].key;
	return probes;
}

static void hand_out_answers(struct resolver *resolver, struct probes probes)
{
	const struct unit_request *request = resolver->request;
	size_t next = 0;

	for (const struct probe *probe = probes.items; probe < probes_end(probes); probe++) {
		const struct source_chain chain = chain_of(resolver, probe);

		for (; next < request->count && request->items[next].key == probe->address; next++)
			request->queries[request->items[next].id].answer = chain;
	}
}

struct unit_faults answer_unit(struct source_worker *worker, struct unit_request *request)
{
	CLEANUP(arena_deinit) struct arena scratch = {};
	CLEANUP(split_unit_close) struct split_unit split = {};
	struct resolver resolver = { .worker = worker, .request = request };
	const struct probes probes = probes_for(request, &scratch);
	struct code_unit *unit = &request->unit;
	const char *missing = NULL;

	if (request->detail & SOURCE_LINES) {
		line_table_init(&resolver.lines, unit->file, &unit->root);
		line_table_find(&resolver.lines, probes);
	}
	if (request->detail & SOURCE_INLINES) {
		const char *split_name = skeleton_file_name(&unit->root);

		/* A skeleton may repeat the inlined calls: rustc's do. */
		if (split_name && split_unit_open(&split, request->finder, unit))
			unit = &split.unit;
		else if (!dwarf_haschildren(&unit->root))
			missing = split_name;
		find_inlined_calls(unit, probes, &scratch);
	}
	hand_out_answers(&resolver, probes);
	line_table_deinit(&resolver.lines);
	return (struct unit_faults){ missing, resolver.lines.is_damaged };
}
