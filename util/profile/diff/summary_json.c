/* Reading a saved report. Documentation/json.md is its schema. */
#include "base/escape.h"
#include "base/file.h"
#include "base/text_lines.h"
#include "profile/diff/summary.h"

#include <json-c/json.h>
#include <limits.h>

#define BLANKS " \t\r\n"

/* Reads go on after a fault, as with a cursor; the first is the one reported. */
struct reader {
	struct summary *summary;
	struct error *fault;
	struct text values;
};

static const char *start_of_json(const char *text)
{
	text += string_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	return text + strspn(text, BLANKS);
}

bool is_saved_report(const char *path)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);
	char start[64] = "";

	return string_ends_with(path, ".json") ||
	       (read_fully(fd, start, sizeof(start) - 1) > 0 && *start_of_json(start) == '{');
}

static void reject(struct reader *reader, const char *name, const char *complaint)
{
	if (!reader->fault)
		reader->fault = error_new("'%s' %s", name, complaint);
}

/* NULL if it is not of that type. */
static json_object *checked(struct reader *reader, json_object *value, const char *name,
			    json_type type)
{
	if (json_object_is_type(value, type))
		return value;
	if (!reader->fault)
		reader->fault = error_new("'%s' is missing, or is not of the type %s", name,
					  json_type_to_name(type));
	return NULL;
}

static json_object *member(struct reader *reader, json_object *object, const char *name,
			   json_type type)
{
	return checked(reader, json_object_object_get(object, name), name, type);
}

/* For those that were added within a version. */
static bool has_member(json_object *object, const char *name)
{
	return json_object_object_get(object, name);
}

static size_t length_of(const json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static const char *read_string(struct reader *reader, json_object *object, const char *name)
{
	return json_object_get_string(member(reader, object, name, json_type_string)) ?: "";
}

static bool read_bool(struct reader *reader, json_object *object, const char *name)
{
	return json_object_get_boolean(member(reader, object, name, json_type_boolean));
}

/* Tools that pass JSON on may write an integer as 1e+17. */
static double read_real(struct reader *reader, json_object *object, const char *name)
{
	json_object *value = json_object_object_get(object, name);
	const double number = json_object_get_double(value);

	if ((json_object_is_type(value, json_type_int) ||
	     json_object_is_type(value, json_type_double)) &&
	    number >= 0 && number <= (double)UINT64_MAX)
		return number;
	reject(reader, name, "is missing, or is not a number from 0 up");
	return 0;
}

static u64 read_sum(struct reader *reader, json_object *object, const char *name)
{
	return read_real(reader, object, name) > 0
		       ? json_object_get_uint64(json_object_object_get(object, name))
		       : 0;
}

static u64 read_optional_sum(struct reader *reader, json_object *object, const char *name,
			     u64 otherwise)
{
	return has_member(object, name) ? read_sum(reader, object, name) : otherwise;
}

static bool read_optional_bool(struct reader *reader, json_object *object, const char *name,
			       bool otherwise)
{
	return has_member(object, name) ? read_bool(reader, object, name) : otherwise;
}

static void read_strings(struct reader *reader, json_object *object, const char *name,
			 struct pool *strings)
{
	json_object *array = member(reader, object, name, json_type_array);

	for (size_t i = 0; i < length_of(array); i++) {
		json_object *item = json_object_array_get_idx(array, i);

		if (checked(reader, item, name, json_type_string))
			pool_intern(strings, json_object_get_string(item));
	}
}

static struct summary_row read_row(struct reader *reader, json_object *row)
{
	struct summary *summary = reader->summary;
	json_object *key = member(reader, row, "key", json_type_object);
	struct text *values = &reader->values;

	values->count = 0;
	vector_for_each(name, &summary->keys) {
		text_add_escaped(values, read_string(reader, key, *name));
		text_add_char(values, '\0');
	}
	return (struct summary_row){
		.values = arena_string(&summary->arena, text_string(values), values->count),
		.samples = read_sum(reader, row, "samples"),
		.period = read_sum(reader, row, "period"),
		.children_period = summary->children ? read_sum(reader, row, "children_period") : 0,
	};
}

static void read_event(struct reader *reader, json_object *object)
{
	struct summary *summary = reader->summary;
	json_object *rows = member(reader, object, "rows", json_type_array);
	struct summary_event event = {
		.name = summary_copy_string(summary, read_string(reader, object, "name")),
		.unit = summary_copy_string(summary, read_string(reader, object, "unit")),
		.index = read_optional_sum(reader, object, "index", summary->events.count),
	};
	u128 sum = 0;

	if (has_member(object, "modes"))
		event.modes = summary_copy_string(summary, read_string(reader, object, "modes"));
	if (has_member(object, "stacks"))
		event.stacks = summary_copy_string(summary, read_string(reader, object, "stacks"));
	event.frequency = read_optional_sum(reader, object, "frequency", 0);
	event.fixed_period = read_optional_sum(reader, object, "fixed_period", 0);
	event.typical_period = read_sum(reader, object, "typical_period");
	event.samples = read_sum(reader, object, "samples");
	event.recorded_samples =
		read_optional_sum(reader, object, "recorded_samples", event.samples);
	event.lost_samples = read_sum(reader, object, "lost_samples");
	event.period = read_sum(reader, object, "period");
	event.selected_period = read_sum(reader, object, "selected_period");
	for (size_t i = 0; i < length_of(rows) && !reader->fault; i++) {
		vector_push(&event.rows, read_row(reader, json_object_array_get_idx(rows, i)));
		sum += vector_last(&event.rows).period;
	}
	vector_push(&summary->events, event);
	/* Rows that were edited out would look new on the other side. */
	if (sum > event.selected_period || (sum < event.selected_period && !summary->percent_limit))
		reject(reader, "selected_period", "is not the sum of the rows");
}

static void read_report(struct reader *reader, json_object *report)
{
	struct summary *summary = reader->summary;
	json_object *recordings = member(reader, report, "recordings", json_type_array);
	json_object *events = member(reader, report, "events", json_type_array);
	json_object *empty = json_object_object_get(report, "empty_events");
	CLEANUP(pool_deinit) struct pool keys = { 0 };

	if (length_of(recordings))
		summary->cpu = summary_copy_string(
			summary, json_object_get_string(json_object_object_get(
					 json_object_array_get_idx(recordings, 0), "cpu")));
	read_strings(reader, report, "keys", &keys);
	vector_for_each(key, &keys.entries)
		vector_push(&summary->keys, summary_copy_string(summary, key->bytes));
	read_strings(reader, report, "filters", &summary->filters);
	read_strings(reader, report, "notes", &summary->notes);
	summary->percent_limit = read_real(reader, report, "percent_limit");
	summary->children = read_bool(reader, report, "children");
	summary->stable_names = read_bool(reader, report, "stable_names");
	summary->recordings = length_of(recordings);
	summary->inline_frames = read_optional_bool(reader, report, "inline_frames", true);
	summary->full_source_paths = read_optional_bool(reader, report, "full_source_paths", false);
	summary->full_dso_paths = read_optional_bool(reader, report, "full_dso_paths", false);
	summary->raw_trace = read_optional_bool(reader, report, "raw_trace", false);
	summary->demangled = read_optional_bool(reader, report, "demangled", true);
	summary->damaged = read_bool(reader, report, "damaged");
	for (size_t i = 0; i < length_of(events) && !reader->fault; i++)
		read_event(reader, json_object_array_get_idx(events, i));
	for (size_t i = 0; i < length_of(empty) && !reader->fault; i++)
		read_event(reader, json_object_array_get_idx(empty, i));
}

static struct error *read_versioned(struct summary *summary, json_object *report)
{
	struct reader reader = { .summary = summary };
	const char *format = json_object_get_string(json_object_object_get(report, "format"));

	if (!string_equal(format ?: "", REPORT_JSON_FORMAT))
		return error_new("it is not a report saved with --format json");

	const u64 version = read_sum(&reader, report, "version");
	if (!reader.fault && version != REPORT_JSON_VERSION)
		return error_new("it is of version %" PRIu64 ", and this program reads version %d",
				 version, REPORT_JSON_VERSION);
	read_report(&reader, report);
	text_deinit(&reader.values);
	return reader.fault;
}

static struct error *parse(struct text *contents, json_object **report)
{
	const char *start = start_of_json(text_string(contents));
	const size_t length = contents->items + contents->count - start;

	if (length >= INT_MAX)
		return error_new("it is too large; save it with --stable-names");

	json_tokener *tokener = json_tokener_new();
	if (!tokener)
		out_of_memory();
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	*report = json_tokener_parse_ex(tokener, start, (int)length + 1);

	const enum json_tokener_error result = json_tokener_get_error(tokener);
	const size_t offset = start - contents->items + json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);
	return result == json_tokener_success
		       ? NULL
		       : error_new("it is not JSON in UTF-8: %s at offset %zu",
				   json_tokener_error_desc(result), offset);
}

struct error *summary_load(struct summary *summary, const char *path)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);
	CLEANUP(text_deinit) struct text contents = { 0 };
	json_object *report = NULL;

	*summary = (struct summary){ .path = path };
	if (fd < 0 || !read_rest(fd, &contents))
		return error_from_errno("cannot read '%s'", path);

	struct error *error = parse(&contents, &report) ?: read_versioned(summary, report);
	json_object_put(report);
	return error_within(error, "cannot read '%s'", path);
}
