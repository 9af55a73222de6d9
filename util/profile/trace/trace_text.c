/* Gives the values of tracepoints their text: each distinct one once, in parallel. */
#include "profile/namer.h"

#include <ctype.h>
#include <stdalign.h>

#define VALUES_PER_TASK 512
/* Past this many, a worker that goes sample by sample forgets the texts that it has made. */
#define RECENT_VALUES 16384
#define NOT_APPLICABLE "N/A"

struct kernel {
	const struct namer *namer;
	const struct maps *maps;
};

/* What the workers share about an event. */
struct event_state {
	struct kernel kernel;
	_Atomic bool misfit; /* some sample could not be printed */
};

struct scribe {
	alignas(64) struct trace_decoder **decoders; /* by event */
	struct text scratch;
	struct trace_values recent; /* for trace_text_of() */
};

struct describing {
	unsigned workers;
	struct traces *traces;
	struct event_state *events;
	struct scribe scribes[WORKER_LIMIT];
};

static struct kernel_function find_function(const void *context, u64 address)
{
	const struct kernel *kernel = context;
	const struct mapping *mapping = maps_find(kernel->maps, address).mapping;
	const struct dso *dso = mapping ? mapping->dso : NULL;
	const struct symbol *symbol =
		dso ? namer_symbol(kernel->namer, dso->id, mapping_address(mapping, address))
		    : NULL;

	if (!symbol)
		return (struct kernel_function){ .start = address };
	return (struct kernel_function){
		.name = symtab_name(namer_symtab(kernel->namer, dso->id), symbol),
		.module = dso->kind == DSO_MODULE ? dso->name : NULL,
		.start = symbol->start - mapping->bias,
	};
}

static bool fits_format(const struct trace_value *value)
{
	vector_for_each(field, &value->event->fields)
		if (trace_field_stored(field, trace_value_raw(value)).failed)
			return false;
	return value->event->fields.count;
}

/* Loaded with the value. NULL if that cannot be decoded. */
static struct trace_decoder *decoder_for(struct describing *job, const struct trace_value *value,
					 unsigned worker)
{
	const struct traced_event *event = value->event;
	const size_t index = event - job->traces->events.items;
	struct scribe *scribe = &job->scribes[worker];

	if (!fits_format(value))
		return NULL;
	scribe->decoders = scribe->decoders ?: xcalloc(job->traces->events.count, sizeof(void *));

	struct trace_decoder **decoder = &scribe->decoders[index];
	*decoder = *decoder
			   ?: trace_decoder_create(
				      event->data, event->format,
				      (struct function_finder){ find_function,
								&job->events[index].kernel });
	if (*decoder)
		trace_decoder_load(*decoder, trace_value_raw(value));
	return *decoder;
}

/* What stands for text that cannot be had. */
static const char *in_hex(struct text *scratch, struct cursor bytes)
{
	scratch->count = 0;
	text_add(scratch, "[undecoded]");
	while (cursor_left(&bytes)) {
		text_add_char(scratch, ' ');
		text_add_hex(scratch, cursor_u8(&bytes), 2);
	}
	return text_string(scratch);
}

static const char *keep(struct arena *arena, const char *text)
{
	return arena_string(arena, text, strlen(text));
}

/* After a blank may come prose, as in `work struct 0x...`, so that needs a number or a flag. */
static bool introduces_value(const char *joint)
{
	if (*joint == ' ')
		return isdigit((u8)joint[1]) || isupper((u8)joint[1]) || joint[1] == '-';
	return *joint == '=' || (*joint == ':' && joint[1] != ' ');
}

/* What follows `NAME=`, `NAME:` or `NAME `. NULL if the text has none of them. */
static const char *labelled_word(const char *text, const char *name)
{
	const size_t length = strlen(name);

	for (const char *at = text; (at = strstr(at, name)); at += length)
		if ((at == text || at[-1] == ' ') && introduces_value(at + length))
			return at + length + 1;
	return NULL;
}

/* The text spells flags and states by name, but a word of it cannot hold a blank. */
static const char *word_for(const struct trace_value *value, const struct trace_field *field)
{
	const struct cursor bytes = trace_field_bytes(field, trace_value_raw(value));

	if (!value->text || !*field->name ||
	    (field->is_string && memchr(bytes.at, ' ', cursor_left(&bytes))))
		return NULL;
	return labelled_word(value->text, field->name);
}

/* False if something could not be printed. */
static bool describe_cells(struct trace_value *value, struct trace_decoder *decoder,
			   struct arena *arena, struct text *scratch)
{
	const struct traced_event *event = value->event;
	bool printed = true;

	value->cells = event->columns.count ? arena_array(arena, const char *, event->columns.count)
					    : NULL;
	for (size_t i = 0; i < event->columns.count; i++) {
		const struct shown_field column = event->columns.items[i];

		if (column.field == NO_ID)
			continue;

		const struct trace_field *field = &event->fields.items[column.field];
		const char *word = column.raw ? NULL : word_for(value, field);
		if (word) {
			value->cells[i] = arena_string(arena, word, strcspn(word, " "));
			continue;
		}

		const char *own = decoder ? trace_decoder_field(decoder, column.field) : NULL;
		printed &= own != NULL;
		value->cells[i] = keep(
			arena,
			own ?: in_hex(scratch, trace_field_bytes(field, trace_value_raw(value))));
	}
	return printed;
}

static bool needs_text(const struct traced_event *event)
{
	vector_for_each(column, &event->columns)
		if (column->field != NO_ID && !column->raw)
			return true;
	return event->text_is_key;
}

static void describe(struct describing *job, struct trace_value *value, unsigned worker)
{
	const struct traced_event *event = value->event;
	struct arena *arena = &job->traces->texts.items[worker];
	struct text *scratch = &job->scribes[worker].scratch;

	if (!event->event || event->event->attr.type != EVENT_TRACEPOINT || !value->raw_size) {
		value->text = NOT_APPLICABLE;
		return;
	}
	if (!event->text_is_key && !event->columns.count)
		return;

	struct trace_decoder *decoder = decoder_for(job, value, worker);
	if (decoder && needs_text(event)) {
		const char *text = job->traces->raw ? trace_decoder_all_fields(decoder)
						    : trace_decoder_text(decoder);

		value->text = text ? keep(arena, text) : NULL;
	}
	if (!describe_cells(value, decoder, arena, scratch) || (needs_text(event) && !value->text))
		job->events[event - job->traces->events.items].misfit = true;
	if (event->text_is_key && !value->text)
		value->text = keep(
			arena, in_hex(scratch, cursor_over(value->key, value->key_size, false)));
}

static void describe_some(void *context, size_t task, unsigned worker)
{
	struct describing *job = context;
	struct trace_values *values = &job->traces->values;
	const size_t end = MIN((task + 1) * VALUES_PER_TASK, values->all.count);

	for (size_t id = task * VALUES_PER_TASK; id < end; id++) {
		struct trace_value *value = &values->all.items[id];

		describe(job, value, worker);
		if (job->traces->text_is_key)
			value->hash = hash_bytes(value->text, strlen(value->text));
	}
}

/* Values that differ in bytes which are not printed get one id and one text. */
static void join_equal_texts(struct trace_values *values)
{
	CLEANUP(hash_index_deinit) struct hash_index index = { 0 };
	struct trace_value *all = values->all.items;

	hash_index_reserve(&index, values->all.count);
	for (u32 own = 0; own < values->all.count; own++) {
		const u32 first = hash_index_find(&index, all[own].hash, id,
						  string_equal(all[id].text, all[own].text));

		if (first == NO_ID)
			hash_index_insert(&index, all[own].hash, own);
		all[own].text_id = first == NO_ID ? own : first;
		all[own].text = all[all[own].text_id].text;
	}
}

static struct describing *start(struct traces *traces, const struct namer *namer, unsigned workers)
{
	struct describing *job = aligned_alloc(alignof(struct describing), sizeof(*job));

	if (!job)
		out_of_memory();
	*job = (struct describing){ .workers = workers,
				    .traces = traces,
				    .events = xcalloc(traces->events.count, sizeof(*job->events)) };
	while (traces->texts.count < workers)
		vector_push(&traces->texts, (struct arena){ 0 });
	for (size_t i = 0; i < traces->events.count; i++) {
		const struct spaces *spaces = &traces->events.items[i].recording->machine.spaces;

		job->events[i].kernel = (struct kernel){ namer, space_now(&spaces->kernel).maps };
	}
	return job;
}

void describing_finish(struct describing *job)
{
	const struct traces *traces = job->traces;

	for (size_t i = 0; i < traces->events.count; i++) {
		const struct traced_event *event = &traces->events.items[i];

		if (job->events[i].misfit && (event->fields.count || !event->format))
			traced_event_damaged(
				event,
				event->format ? "does not fit its samples, which are shown as bytes"
					      : "is missing, so its samples are shown as bytes");
	}
	for (struct scribe *scribe = job->scribes; scribe < job->scribes + job->workers; scribe++) {
		for (size_t i = 0; scribe->decoders && i < traces->events.count; i++)
			trace_decoder_destroy(scribe->decoders[i]);
		free(scribe->decoders);
		text_deinit(&scribe->scratch);
		trace_values_deinit(&scribe->recent);
	}
	free(job->events);
	free(job);
}

void traces_describe(struct scan *scan, const struct namer *namer, unsigned workers)
{
	struct traces *traces = &scan->traces;
	struct describing *job = start(traces, namer, workers);

	vector_for_each(part, &scan->parts)
		trace_values_merge(&traces->values, &(*part)->trace_values);
	hash_index_deinit(&traces->values.index);
	/* Only the formats of events with samples are worth reading. */
	vector_for_each(value, &traces->values.all)
		if (value->event->format && value->event->text_is_key)
			traced_event_read_fields(
				&traces->events.items[value->event - traces->events.items]);

	parallel_for(workers, howmany(traces->values.all.count, VALUES_PER_TASK), describe_some,
		     job);
	if (traces->text_is_key)
		join_equal_texts(&traces->values);
	describing_finish(job);
}

struct describing *describing_start(struct scan *scan, const struct namer *namer, unsigned workers)
{
	struct traces *traces = &scan->traces;

	traces_want_text(traces);
	vector_for_each(part, &scan->parts) {
		for (u32 id = 0; id < (*part)->tally.count; id++) {
			const u32 event = kind_event(facet_get(
				&scan->layout, tally_entry(&(*part)->tally, id), FACET_KIND));

			if (event < traces->events.count && traces->events.items[event].format)
				traced_event_read_fields(&traces->events.items[event]);
		}
	}
	return start(traces, namer, workers);
}

const char *trace_text_of(struct describing *job, const struct sample *sample, unsigned worker)
{
	struct traces *traces = job->traces;
	struct trace_values *recent = &job->scribes[worker].recent;
	const struct traced_events events = { traces->events.items, traces->events.count,
					      &traces->latecomer };

	if (recent->all.count == RECENT_VALUES) {
		trace_values_deinit(recent);
		arena_deinit(&traces->texts.items[worker]);
	}

	const u32 id = trace_values_add(recent, traced_event_of(&events, sample), sample);
	struct trace_value *value = &recent->all.items[id];
	if (!value->text)
		describe(job, value, worker);
	return value->text;
}
