#include "profile/trace/trace_decoder.h"

#include "base/fault_guard.h"
#include "base/workers.h"

#include <sys/mman.h>
#include <traceevent/event-parse.h>

/* Offsets and sizes in a sample have 16 bits each. Reading on, past the zeros, faults. */
#define SAMPLE_ROOM (128 * KiB)
#define FENCE (64 * KiB)
#define PRINT_ELEMENTS "print_elements"

struct trace_decoder {
	const struct tracing_data *data;
	const struct trace_format *format;
	struct function_finder finder;

	struct text source;
	struct tep_handle *tep;
	struct tep_event *event;
	VECTOR(struct tep_format_field *) fields;

	u8 *sample; /* between two fences */
	size_t size;
	struct tep_format_field *wanted;
	struct trace_seq text;
};

static char *find_function(void *context, unsigned long long *address, char **module)
{
	const struct function_finder *finder = context;
	const struct kernel_function function = finder->find(finder->context, *address);

	*address = function.start;
	*module = (char *)function.module;
	return (char *)function.name;
}

static void register_strings(const struct trace_decoder *decoder)
{
	const struct cursor strings = decoder->data->strings;
	AUTO_FREE char *copy = xstrndup((const char *)strings.at, cursor_left(&strings));

	for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
		const char *text = strstr(line, " : \"");

		/* The library looks back over the closing quote and an escaped newline. */
		if (text && strlen(text) >= strlen(" : \"xx\""))
			tep_register_print_string(decoder->tep, text + 3, strtoull(line, NULL, 16));
	}
}

/* The arguments are an address, the size, whether to swap, and the size of an element. */
static unsigned long long print_elements(struct trace_seq *out, unsigned long long *arguments)
{
	const u8 *bytes = (const u8 *)(uintptr_t)arguments[0];
	const bool swap = arguments[2];
	const u64 element = arguments[3];
	struct cursor array = cursor_over(bytes, (u16)arguments[1], swap);

	trace_seq_putc(out, '{');
	for (const char *prefix = "0x"; cursor_left(&array); prefix = ",0x") {
		/* A fault here would leak a growing text, and printf() takes ten times as long. */
		char room[32];
		struct text text = { room, 0, sizeof(room) };

		text_add(&text, prefix);
		text_add_hex(&text,
			     element == sizeof(u64)   ? cursor_u64(&array)
			     : element == sizeof(u32) ? cursor_u32(&array)
			     : element == sizeof(u16) ? cursor_u16(&array)
						      : cursor_u8(&array),
			     1);
		trace_seq_puts(out, text_string(&text));
	}
	trace_seq_putc(out, '}');
	return 0;
}

/* The kernel's macro for arrays of varying length is newer than the library may be. */
static void add_with_macros_expanded(struct text *out, const char *format, bool swap)
{
	static const char macro[] = "__print_dynamic_array(";

	for (const char *call; (call = strstr(format, macro));) {
		const char *field = call + strlen(macro);
		const int length = (int)strcspn(field, ",");

		text_append(out, format, call - format);
		text_printf(out,
			    PRINT_ELEMENTS
			    "(__get_dynamic_array(%.*s), __get_dynamic_array_len(%.*s), %d",
			    length, field, length, field, swap);
		format = field + length;
	}
	text_add(out, format);
}

/* The library prints `%ld` with our long, so that a 32-bit kernel's would lose its sign. */
static void narrow_longs(struct text *source)
{
	text_string(source);
	for (char *at = strchr(source->items, '%'); at; at = strchr(at, '%')) {
		at += 1 + strspn(at + 1, "-+#.0123456789");
		if ((*at == 'l' || *at == 'z') && (at[1] == 'd' || at[1] == 'i'))
			memmove(at, at + 1, source->items + source->count-- - at);
		at += *at == '%';
	}
}

static void parse(void *context)
{
	struct trace_decoder *decoder = context;

	if (tep_parse_format(decoder->tep, &decoder->event, decoder->source.items,
			     decoder->source.count, decoder->format->system))
		decoder->event = NULL;
}

static bool parse_alone(struct trace_decoder *decoder)
{
	/* The library's parser keeps its state in globals. */
	static pthread_mutex_t parser = PTHREAD_MUTEX_INITIALIZER;

	LOCKED(&parser);
	tep_set_loglevel(TEP_LOG_NONE);
	tep_register_print_function(decoder->tep, print_elements, TEP_FUNC_ARG_STRING,
				    (char *)PRINT_ELEMENTS, TEP_FUNC_ARG_LONG, TEP_FUNC_ARG_LONG,
				    TEP_FUNC_ARG_LONG, TEP_FUNC_ARG_LONG, TEP_FUNC_ARG_VOID);
	if (!fault_guard_call(parse, decoder)) {
		decoder->tep = NULL;
		return false;
	}
	return decoder->event;
}

static bool add_fields(struct trace_decoder *decoder, struct tep_format_field *field)
{
	for (; field; field = field->next) {
		if (!field->name || (unsigned)field->offset > UINT16_MAX ||
		    (unsigned)field->size > UINT16_MAX)
			return false;
		vector_push(&decoder->fields, field);
	}
	return true;
}

/* The library stops at a line that it cannot read, and does not always say so. */
static bool has_all_fields(const struct trace_decoder *decoder)
{
	static const char label[] = "\n\tfield:";
	const struct cursor text = decoder->format->text;
	size_t count = 0;

	for (const u8 *at = text.at; (at = memmem(at, text.end - at, label, strlen(label))); at++)
		count++;
	return count && count == decoder->fields.count;
}

static u8 *map_sample_room(void)
{
	u8 *start =
		mmap(NULL, SAMPLE_ROOM + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED || mprotect(start + FENCE, SAMPLE_ROOM, PROT_READ | PROT_WRITE))
		out_of_memory();
	return start + FENCE;
}

struct trace_decoder *trace_decoder_create(const struct tracing_data *data,
					   const struct trace_format *format,
					   struct function_finder finder)
{
	struct trace_decoder *decoder = xmalloc(sizeof(*decoder));
	AUTO_FREE char *source =
		xstrndup((const char *)format->text.at, cursor_left(&format->text));

	*decoder = (struct trace_decoder){ data, format, finder, .tep = tep_alloc() };
	if (!decoder->tep)
		out_of_memory();
	add_with_macros_expanded(&decoder->source, source, data->swap);
	if (data->long_size == sizeof(u32))
		narrow_longs(&decoder->source);
	tep_set_file_bigendian(decoder->tep, data->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(decoder->tep, data->long_size);
	if (!parse_alone(decoder) || !add_fields(decoder, decoder->event->format.common_fields) ||
	    !add_fields(decoder, decoder->event->format.fields) || !has_all_fields(decoder)) {
		trace_decoder_destroy(decoder);
		return NULL;
	}
	if (finder.find)
		tep_set_function_resolver(decoder->tep, find_function, &decoder->finder);
	return decoder;
}

void trace_decoder_destroy(struct trace_decoder *decoder)
{
	if (!decoder)
		return;
	if (decoder->sample) {
		munmap(decoder->sample - FENCE, SAMPLE_ROOM + 2 * FENCE);
		trace_seq_destroy(&decoder->text);
	}
	tep_free(decoder->tep);
	text_deinit(&decoder->source);
	vector_deinit(&decoder->fields);
	free(decoder);
}

void trace_decoder_list_fields(const struct trace_decoder *decoder, trace_field_vector *fields)
{
	for (size_t i = 0; i < decoder->fields.count; i++) {
		const struct tep_format_field *field = decoder->fields.items[i];

		vector_push(fields,
			    (struct trace_field){
				    .name = xstrdup(field->name),
				    .offset = field->offset,
				    .size = field->size,
				    .is_common = i < (size_t)decoder->event->format.nr_common,
				    .is_string = field->flags & TEP_FIELD_IS_STRING,
				    .is_dynamic = field->flags & TEP_FIELD_IS_DYNAMIC &&
						  field->size == sizeof(u32),
				    .is_relative = field->flags & TEP_FIELD_IS_RELATIVE,
			    });
	}
}

void trace_decoder_load(struct trace_decoder *decoder, struct cursor raw)
{
	if (!decoder->sample) {
		decoder->sample = map_sample_room();
		trace_seq_init(&decoder->text);
		register_strings(decoder);
	}
	memset(decoder->sample, 0, decoder->size);
	decoder->size = cursor_left(&raw);
	memcpy(decoder->sample, raw.at, decoder->size);
}

static void print_text(void *context)
{
	struct trace_decoder *decoder = context;
	struct tep_record record = { .data = decoder->sample, .size = (int)decoder->size };

	tep_print_event(decoder->tep, &decoder->text, &record, "%s", TEP_PRINT_INFO);
}

static void print_all_fields(void *context)
{
	struct trace_decoder *decoder = context;

	tep_print_fields(&decoder->text, decoder->sample, (int)decoder->size, decoder->event);
}

static void print_field(void *context)
{
	struct trace_decoder *decoder = context;

	tep_print_field_content(&decoder->text, decoder->sample, (int)decoder->size,
				decoder->wanted);
}

static const char *printed(struct trace_decoder *decoder, void (*print)(void *context))
{
	struct trace_seq *text = &decoder->text;

	trace_seq_reset(text);
	if (!fault_guard_call(print, decoder) || text->state != TRACE_SEQ__GOOD)
		return NULL;
	while (text->len && text->buffer[text->len - 1] == '\n')
		text->len--;
	trace_seq_terminate(text);
	return text->buffer;
}

const char *trace_decoder_text(struct trace_decoder *decoder)
{
	return printed(decoder, print_text);
}

const char *trace_decoder_all_fields(struct trace_decoder *decoder)
{
	return printed(decoder, print_all_fields);
}

const char *trace_decoder_field(struct trace_decoder *decoder, size_t index)
{
	decoder->wanted = decoder->fields.items[index];
	return printed(decoder, print_field);
}
