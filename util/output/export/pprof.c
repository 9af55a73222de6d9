/*
 * The Profile message of pprof's profile.proto, gzipped. Both formats may be cut between fields and
 * joined again, so each piece is encoded and compressed on its own.
 */
#include "base/escape.h"
#include "output/export/formats.h"
#include "output/export/pprof_fields.h"
#include "output/export/protobuf.h"
#include "profile/calls/stack_tree.h"
#include "profile/scan/event_facts.h"

#include <libdeflate.h>

#define ITEMS_PER_PIECE 4096
#define COMPRESSION_LEVEL 1
/* Addresses are offsets in files, which get made-up places of this size each. */
#define FILE_SPAN BIT(40)

struct location {
	u32 dso;
	u32 first_line; /* its last is before the next location's first */
	u64 address;
	const struct symbol *symbol; /* or NULL */
};

struct line {
	u32 function;
	u32 number;
};

struct function_names {
	const char *name, *system_name, *file;
};

struct dso_use {
	u64 period;
	bool used, has_functions, has_lines;
};

struct pprof_job {
	const struct profile *profile;
	const struct namer *namer;
	struct stack_tree tree;
	struct pool strings;
	struct pool functions; /* of struct function_names */
	struct text scratch;

	VECTOR(struct location) locations; /* by frame, and one more */
	VECTOR(struct line) lines;
	struct dso_use *dsos;
	u32 *value_slots; /* by event */
	u32 value_count;
	VECTOR(struct text) labels; /* by context, encoded */
	struct text head;	    /* everything but samples and locations */
	size_t location_pieces;
};

/* Strings must be UTF-8. */
static u32 string_id(struct pprof_job *job, const char *string)
{
	job->scratch.count = 0;
	text_add_escaped(&job->scratch, string ?: "");
	return pool_add(&job->strings, text_string(&job->scratch), job->scratch.count);
}

static void add_type(struct pprof_job *job, unsigned field, const char *name, const char *unit)
{
	const size_t start = proto_begin(&job->head, field);

	proto_add_number(&job->head, TYPE_NAME, string_id(job, name));
	proto_add_number(&job->head, TYPE_UNIT, string_id(job, unit));
	proto_end(&job->head, start);
}

/* Each event has two values: its samples and its period. */
static void add_event(struct pprof_job *job, u32 index)
{
	const struct event *event = job->namer->scan->events.items[index];
	const char *unit = string_equal(scan_event_unit(job->namer->scan, index), TIME_UNIT)
				   ? "nanoseconds"
				   : "count";
	AUTO_FREE char *samples = xasprintf("%s_samples", event->name);
	const struct cost total = job->profile->totals[index].all.cost;

	add_type(job, PROFILE_SAMPLE_TYPE, samples, "count");
	add_type(job, PROFILE_SAMPLE_TYPE, event->name, unit);
	if (!job->value_count) {
		add_type(job, PROFILE_PERIOD_TYPE, event->name, unit);
		proto_add_number(&job->head, PROFILE_PERIOD, total.period / (total.samples ?: 1));
		proto_add_number(&job->head, PROFILE_DEFAULT_SAMPLE_TYPE,
				 string_id(job, event->name));
	}
	job->value_slots[index] = job->value_count;
	job->value_count += 2;
}

static void add_description(struct pprof_job *job, const struct format_style *style)
{
	u64 duration = 0;

	vector_for_each(table, &job->profile->tables)
		vector_for_each(event, &table->events)
			add_event(job, *event);
	vector_for_each(recording, &job->namer->scan->recordings) {
		const struct header *header = &(*recording)->input.header;

		if (header->last_sample_time > header->first_sample_time)
			duration += header->last_sample_time - header->first_sample_time;
	}
	proto_add_number(&job->head, PROFILE_DURATION, style->is_time_slice ? 0 : duration);
	vector_for_each(note, &style->notes->entries)
		proto_add_number(&job->head, PROFILE_COMMENT, string_id(job, note->bytes));
}

static void encode_labels(struct pprof_job *job)
{
	for (u32 context = 0; context < labels_count(&job->tree.contexts); context++) {
		const char *value = label_at(&job->tree.contexts, context).bytes;
		struct text encoded = { 0 };

		vector_for_each(column, &job->profile->options.columns->shown) {
			if (!column->key || column->key->of_code)
				continue;

			const size_t start = proto_begin(&encoded, STACK_LABEL);
			proto_add_number(&encoded, LABEL_KEY, string_id(job, column->key->name));
			proto_add_number(&encoded, LABEL_VALUE, string_id(job, value));
			proto_end(&encoded, start);
			value += strlen(value) + 1;
		}
		vector_push(&job->labels, encoded);
	}
}

static void add_line(struct pprof_job *job, struct function_names names, u32 number)
{
	const u32 known = job->functions.entries.count;
	const u32 id = pool_add(&job->functions, &names, sizeof(names));

	vector_push(&job->lines, (struct line){ id + 1, number });
	if (id < known)
		return;

	const size_t start = proto_begin(&job->head, PROFILE_FUNCTION);
	proto_add_number(&job->head, ANY_ID, id + 1);
	proto_add_number(&job->head, FUNCTION_NAME, string_id(job, names.name));
	proto_add_number(&job->head, FUNCTION_SYSTEM_NAME, string_id(job, names.system_name));
	proto_add_number(&job->head, FUNCTION_FILE, string_id(job, names.file));
	proto_end(&job->head, start);
}

/* Innermost first, as in a source chain. */
static void add_lines(struct pprof_job *job, const struct location *location,
		      struct source_chain chain)
{
	const struct symtab *symtab = namer_symtab(job->namer, location->dso);
	const struct symbol *symbol = location->symbol;
	struct dso_use *use = &job->dsos[location->dso];
	const u32 inlined =
		job->profile->options.stacks.inline_frames && chain.count ? chain.count - 1 : 0;

	for (const struct source_frame *frame = chain.frames; frame != chain.frames + inlined;
	     frame++)
		if (frame->function)
			add_line(job, (struct function_names){ frame->function, NULL, frame->file },
				 frame->line);

	const struct source_frame own =
		chain.count ? chain.frames[inlined] : (struct source_frame){ 0 };
	add_line(job,
		 (struct function_names){ symtab_name(symtab, symbol),
					  symtab_raw_name(symtab, symbol), own.file },
		 own.line);
	use->has_functions = true;
	use->has_lines |= own.line;
}

static void resolve_locations(struct pprof_job *job)
{
	const struct profile_options *options = &job->profile->options;
	VECTOR(struct source_query) queries = { 0 };

	vector_for_each(frame, &job->tree.addresses) {
		const struct dso *dso = job->namer->scan->dsos.all.items[frame->dso];
		const u64 address = frame->address;
		const struct symbol *symbol = namer_symbol(job->namer, dso->id, address);

		vector_push(&job->locations, (struct location){ dso->id, 0, address, symbol });
		job->dsos[dso->id].used = true;
		if (symbol)
			vector_push(&queries,
				    (struct source_query){ .dso = dso, .address = address });
	}
	sources_look_up(job->namer->sources, queries.items, queries.count,
			SOURCE_LINES | (options->stacks.inline_frames ? SOURCE_INLINES : 0),
			options->workers);

	const struct source_query *query = queries.items;
	vector_for_each(location, &job->locations) {
		location->first_line = job->lines.count;
		if (location->symbol)
			add_lines(job, location, query++->answer);
	}
	vector_push(&job->locations, (struct location){ .first_line = job->lines.count });
	vector_deinit(&queries);
}

/* What turns an address within the DSO into one in the profile. */
static u64 bias_of(const struct dso *dso)
{
	if (dso->kind == DSO_MODULE || dso->kind == DSO_KSYMBOL)
		return dso->base;
	if (dso->kind == DSO_FILE || dso->kind == DSO_VDSO || dso->kind == DSO_JITDUMP)
		return dso->id * FILE_SPAN;
	return 0;
}

static void add_mapping(struct pprof_job *job, const struct dso *dso)
{
	const struct dso_use *use = &job->dsos[dso->id];
	const struct build_id *build_id = dso->build_id;
	const u64 address = dso_in_kernel(dso) ? dso->base : bias_of(dso);
	const u64 size = dso_in_kernel(dso) ? dso->size : address ? FILE_SPAN : UINT64_MAX;
	const size_t start = proto_begin(&job->head, PROFILE_MAPPING);
	CLEANUP(text_deinit) struct text hex = { 0 };

	if (build_id)
		text_add_build_id(&hex, build_id);
	proto_add_number(&job->head, ANY_ID, dso->id + 1);
	proto_add_number(&job->head, MAPPING_START, address);
	proto_add_number(&job->head, MAPPING_LIMIT, address + MIN(size, UINT64_MAX - address));
	proto_add_number(&job->head, MAPPING_FILE, string_id(job, dso->path));
	proto_add_number(&job->head, MAPPING_BUILD_ID, string_id(job, text_string(&hex)));
	proto_add_number(&job->head, MAPPING_HAS_FUNCTIONS, use->has_functions);
	proto_add_number(&job->head, MAPPING_HAS_FILES, use->has_lines);
	proto_add_number(&job->head, MAPPING_HAS_LINES, use->has_lines);
	proto_add_number(&job->head, MAPPING_HAS_INLINES,
			 use->has_lines && job->profile->options.stacks.inline_frames);
	proto_end(&job->head, start);
}

/* pprof takes the first mapping for the program: the costliest file that is not a library. */
static void add_mappings(struct pprof_job *job)
{
	const struct dso_table *dsos = &job->namer->scan->dsos;
	const struct dso *program = NULL;

	vector_for_each(stack, &job->tree.stacks) {
		const u32 frame = job->tree.nodes.items[stack->node].frame;

		job->dsos[job->tree.addresses.items[frame].dso].period += stack->cost.period;
	}
	vector_for_each(dso, &dsos->all)
		if (job->dsos[(*dso)->id].used && (*dso)->kind == DSO_FILE &&
		    !strstr((*dso)->name, ".so") &&
		    (!program || job->dsos[(*dso)->id].period > job->dsos[program->id].period))
			program = *dso;
	if (program)
		add_mapping(job, program);
	vector_for_each(dso, &dsos->all)
		if (job->dsos[(*dso)->id].used && *dso != program)
			add_mapping(job, *dso);
}

static void add_strings(struct pprof_job *job)
{
	vector_for_each(string, &job->strings.entries) {
		const size_t start = proto_begin(&job->head, PROFILE_STRING);

		text_append(&job->head, string->bytes, string->length);
		proto_end(&job->head, start);
	}
}

static void encode_location(struct text *out, const struct pprof_job *job, u32 frame)
{
	const struct location *location = &job->locations.items[frame];
	const struct dso *dso = job->namer->scan->dsos.all.items[location->dso];
	const size_t start = proto_begin(out, PROFILE_LOCATION);

	proto_add_number(out, ANY_ID, frame + 1);
	proto_add_number(out, LOCATION_MAPPING, location->dso + 1);
	proto_add_number(out, LOCATION_ADDRESS, bias_of(dso) + location->address);
	for (u32 i = location[0].first_line; i < location[1].first_line; i++) {
		const size_t line = proto_begin(out, LOCATION_LINE);

		proto_add_number(out, LINE_FUNCTION, job->lines.items[i].function);
		proto_add_number(out, LINE_NUMBER, job->lines.items[i].number);
		proto_end(out, line);
	}
	proto_end(out, start);
}

static void encode_sample(struct text *out, const struct pprof_job *job,
			  const struct tree_stack *stack)
{
	const struct tree_node *nodes = job->tree.nodes.items;
	const struct text *labels = &job->labels.items[stack->context];
	const u32 slot = job->value_slots[stack->event];
	const size_t start = proto_begin(out, PROFILE_SAMPLE);
	size_t array = proto_begin(out, STACK_LOCATIONS);

	for (u32 node = stack->node; node; node = nodes[node].parent)
		proto_add_varint(out, nodes[node].frame + 1);
	proto_end(out, array);

	array = proto_begin(out, STACK_VALUES);
	text_repeat(out, 0, slot);
	proto_add_varint(out, stack->cost.samples);
	proto_add_varint(out, stack->cost.period);
	text_repeat(out, 0, job->value_count - slot - 2);
	proto_end(out, array);

	text_append(out, labels->items, labels->count);
	proto_end(out, start);
}

static void add_gzipped(struct text *out, const struct text *plain)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);

	if (!compressor)
		out_of_memory();

	const size_t room = libdeflate_gzip_compress_bound(compressor, plain->count);
	vector_reserve(out, room);
	out->count += libdeflate_gzip_compress(compressor, plain->items, plain->count,
					       out->items + out->count, room);
	libdeflate_free_compressor(compressor);
}

/* The head, then pieces of locations, then pieces of samples. */
static void make_piece(void *context, size_t piece, unsigned worker UNUSED, struct text *out)
{
	const struct pprof_job *job = context;
	CLEANUP(text_deinit) struct text plain = { 0 };

	if (!piece--) {
		add_gzipped(out, &job->head);
		return;
	}

	const bool locations = piece < job->location_pieces;
	const size_t first = (locations ? piece : piece - job->location_pieces) * ITEMS_PER_PIECE;
	const size_t count = locations ? job->locations.count - 1 : job->tree.stacks.count;
	for (size_t i = first; i < MIN(first + ITEMS_PER_PIECE, count); i++) {
		if (locations)
			encode_location(&plain, job, i);
		else
			encode_sample(&plain, job, &job->tree.stacks.items[i]);
	}
	add_gzipped(out, &plain);
}

static void pprof_job_deinit(struct pprof_job *job)
{
	stack_tree_deinit(&job->tree);
	pool_deinit(&job->strings);
	pool_deinit(&job->functions);
	text_deinit(&job->scratch);
	vector_deinit(&job->locations);
	vector_deinit(&job->lines);
	free(job->dsos);
	free(job->value_slots);
	vector_for_each(labels, &job->labels)
		text_deinit(labels);
	vector_deinit(&job->labels);
	text_deinit(&job->head);
}

void write_pprof(struct writer *writer, const struct profile *profile,
		 const struct format_style *style)
{
	const struct scan *scan = profile->namer->scan;
	const struct stack_tree_request request = { .by_address = true,
						    .percent_limit = style->percent_limit };
	CLEANUP(pprof_job_deinit)
	struct pprof_job job = {
		.profile = profile,
		.namer = profile->namer,
		.dsos = xcalloc(scan->dsos.all.count, sizeof(*job.dsos)),
		.value_slots = xcalloc(scan->events.count, sizeof(u32)),
	};

	stack_tree_init(&job.tree, profile, &request);
	string_id(&job, "");
	add_description(&job, style);
	encode_labels(&job);
	resolve_locations(&job);
	add_mappings(&job);
	add_strings(&job);
	job.location_pieces = howmany(job.locations.count - 1, ITEMS_PER_PIECE);
	writer_add_pieces(writer, profile->options.workers,
			  1 + job.location_pieces + howmany(job.tree.stacks.count, ITEMS_PER_PIECE),
			  make_piece, &job);
}
