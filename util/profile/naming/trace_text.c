#include "profile/naming/trace_text.h"

#include "base/workers.h"

#include <ctype.h>
#include <stdalign.h>

#define VALUES_PER_TASK 512
/* Past this many, a worker that goes sample by sample forgets the texts that it has made. */
#define RECENT_VALUES 1024
#define NOT_APPLICABLE "N/A"

struct kernel_names {
	const struct namer *namer;
	const struct maps *maps;
};

/* What the workers share about an event. */
struct event_state {
	struct kernel_names kernel;
	_Atomic bool misfit; /* some sample could not be printed */
};

struct worker_state {
	alignas(64) struct trace_decoder **decoders; /* by event */
	struct text scratch;
	struct trace_values recent; /* for trace_printer_text() */
};

struct trace_printer {
	unsigned workers;
	struct traces *traces;
	struct event_state *events;
	struct worker_state by_worker[WORKER_LIMIT];
};

static struct kernel_function find_function(const void *context, u64 address)
{
	const struct kernel_names *kernel = context;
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

/* The worker's decoder, loaded with the value; NULL if the value cannot be decoded. */
static struct trace_decoder *decoder_for(struct trace_printer *printer,
					 const struct trace_value *value, unsigned worker)
{
	const struct traced_event *event = value->event;
	const size_t index = event - printer->traces->events.items;
	struct worker_state *own = &printer->by_worker[worker];

	if (!fits_format(value))
		return NULL;
	own->decoders = own->decoders ?: xcalloc(printer->traces->events.count, sizeof(void *));

	struct trace_decoder **decoder = &own->decoders[index];
	const struct function_finder finder = { find_function, &printer->events[index].kernel };
	if (!*decoder)
		*decoder = trace_decoder_create(event->data, event->format, finder);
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

/* A blank may also lead to prose, as in `work struct 0x...`: a number or a flag must follow it. */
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

/* A file may be called `a prio=1`. */
static bool a_string_has_label(const struct trace_value *value, const char *name,
			       struct text *scratch)
{
	vector_for_each(field, &value->event->fields) {
		if (!field->is_string)
			continue;

		const struct cursor bytes = trace_field_bytes(field, trace_value_raw(value));
		scratch->count = 0;
		text_append(scratch, (const char *)bytes.at, cursor_left(&bytes));
		if (labelled_word(text_string(scratch), name))
			return true;
	}
	return false;
}

/*
 * The field as the event's text has it, which spells flags and states by name. NULL for a string
 * with a blank, since only its first word would be found.
 */
static const char *word_for(const struct trace_value *value, const struct trace_field *field,
			    struct text *scratch)
{
	const struct cursor bytes = trace_field_bytes(field, trace_value_raw(value));

	if (!value->text || !*field->name ||
	    (field->is_string && memchr(bytes.at, ' ', cursor_left(&bytes))) ||
	    a_string_has_label(value, field->name, scratch))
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
		const char *word = column.raw ? NULL : word_for(value, field, scratch);
		if (word) {
			value->cells[i] = arena_string(arena, word, strcspn(word, " "));
			continue;
		}

		const char *own = decoder ? trace_decoder_field(decoder, column.field) : NULL;
		printed &= own != NULL;
		value->cells[i] = arena_strdup(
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

static void describe(struct trace_printer *printer, struct trace_value *value, unsigned worker)
{
	const struct traced_event *event = value->event;
	struct arena *arena = &printer->traces->texts.items[worker];
	struct text *scratch = &printer->by_worker[worker].scratch;

	if (!event->event || event->event->attr.type != EVENT_TRACEPOINT || !value->raw_size) {
		value->text = NOT_APPLICABLE;
		return;
	}
	if (!event->text_is_key && !event->columns.count)
		return;

	struct trace_decoder *decoder = decoder_for(printer, value, worker);
	if (decoder && needs_text(event)) {
		const char *text = printer->traces->raw ? trace_decoder_all_fields(decoder)
							: trace_decoder_text(decoder);

		value->text = text ? arena_strdup(arena, text) : NULL;
	}
	if (!describe_cells(value, decoder, arena, scratch) || (needs_text(event) && !value->text))
		printer->events[event - printer->traces->events.items].misfit = true;
	if (event->text_is_key && !value->text) {
		struct cursor bytes = trace_value_raw(value);

		cursor_bytes(&bytes, event->key_parts.items[0].offset);
		value->text = arena_strdup(arena, in_hex(scratch, bytes));
	}
}

static void describe_some(void *context, size_t task, unsigned worker)
{
	struct trace_printer *printer = context;
	struct trace_values *values = &printer->traces->values;
	const size_t end = MIN((task + 1) * VALUES_PER_TASK, values->all.count);

	for (size_t id = task * VALUES_PER_TASK; id < end; id++) {
		struct trace_value *value = &values->all.items[id];

		describe(printer, value, worker);
		if (printer->traces->text_is_key)
			value->hash = hash_bytes(value->text, strlen(value->text));
	}
}

/* Values that differ in bytes which are not printed get one id and one text. */
static void join_equal_texts(struct trace_values *values)
{
	CLEANUP(hash_index_deinit) struct hash_index index = { 0 };
	struct trace_value *all = values->all.items;

	hash_index_reserve(&index, values->all.count);
	for (u32 i = 0; i < values->all.count; i++) {
		struct trace_value *value = &all[i];

		if (i + TRACE_PREFETCH_DISTANCE < values->all.count)
			hash_index_prefetch(&index, value[TRACE_PREFETCH_DISTANCE].hash);
		value->text_id = hash_index_find(&index, value->hash, id,
						 string_equal(all[id].text, value->text));
		if (value->text_id == NO_ID) {
			hash_index_insert(&index, value->hash, i);
			value->text_id = i;
		}
		value->text = all[value->text_id].text;
	}
}

static struct trace_printer *printer_for(struct traces *traces, const struct namer *namer,
					 unsigned workers)
{
	struct trace_printer *printer =
		aligned_alloc(alignof(struct trace_printer), sizeof(*printer));

	if (!printer)
		out_of_memory();
	*printer = (struct trace_printer){ .workers = workers,
					   .traces = traces,
					   .events = xcalloc(traces->events.count,
							     sizeof(*printer->events)) };
	while (traces->texts.count < workers)
		vector_push(&traces->texts, (struct arena){ 0 });
	for (size_t i = 0; i < traces->events.count; i++) {
		const struct spaces *spaces = &traces->events.items[i].recording->machine.spaces;

		printer->events[i].kernel =
			(struct kernel_names){ namer, space_now(&spaces->kernel).maps };
	}
	return printer;
}

void trace_printer_destroy(struct trace_printer *printer)
{
	const struct traces *traces = printer->traces;

	for (size_t i = 0; i < traces->events.count; i++) {
		const struct traced_event *event = &traces->events.items[i];

		if (printer->events[i].misfit && (event->fields.count || !event->format))
			traced_event_damaged(
				event,
				event->format ? "does not fit its samples, which are shown as bytes"
					      : "is missing, so its samples are shown as bytes");
	}
	for (struct worker_state *own = printer->by_worker;
	     own < printer->by_worker + printer->workers; own++) {
		for (size_t i = 0; own->decoders && i < traces->events.count; i++)
			trace_decoder_destroy(own->decoders[i]);
		free(own->decoders);
		text_deinit(&own->scratch);
		trace_values_deinit(&own->recent);
	}
	free(printer->events);
	free(printer);
}

static void merge_part(struct scan *scan, struct observations *part)
{
	AUTO_FREE u32 *merged_ids = trace_values_merge(&scan->traces.values, &part->trace_values);

	for (u32 id = 0; id < part->tally.count; id++) {
		u64 *observation = tally_entry(&part->tally, id);

		facet_set(&scan->layout, observation, FACET_TRACE,
			  merged_ids[facet_get(&scan->layout, observation, FACET_TRACE)]);
	}
}

void traces_describe(struct scan *scan, const struct namer *namer, unsigned workers)
{
	struct traces *traces = &scan->traces;
	struct trace_printer *printer = printer_for(traces, namer, workers);

	vector_for_each(part, &scan->parts)
		merge_part(scan, *part);
	hash_index_deinit(&traces->values.index);
	/* Only the formats of events with samples are worth reading. */
	vector_for_each(value, &traces->values.all)
		if (value->event->format && value->event->text_is_key)
			traced_event_read_fields(
				&traces->events.items[value->event - traces->events.items]);

	parallel_for(workers, howmany(traces->values.all.count, VALUES_PER_TASK), describe_some,
		     printer);
	if (traces->text_is_key)
		join_equal_texts(&traces->values);
	trace_printer_destroy(printer);
}

struct trace_printer *trace_printer_create(struct scan *scan, const struct namer *namer,
					   unsigned workers)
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
	return printer_for(traces, namer, workers);
}

const char *trace_printer_text(struct trace_printer *printer, const struct sample *sample,
			       unsigned worker)
{
	struct traces *traces = printer->traces;
	struct trace_values *recent = &printer->by_worker[worker].recent;
	const struct traced_events events = { traces->events.items, traces->events.count,
					      &traces->latecomer };

	if (recent->all.count == RECENT_VALUES) {
		trace_values_deinit(recent);
		arena_deinit(&traces->texts.items[worker]);
	}

	const u32 id = trace_values_add(recent, traced_event_of(&events, sample), sample);
	struct trace_value *value = &recent->all.items[id];
	if (!value->text)
		describe(printer, value, worker);
	return value->text;
}
