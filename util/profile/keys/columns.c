#include "profile/keys/columns.h"

#include "profile/keys/trace_words.h"

enum preference {
	KEYS_FIRST,
	FIELDS_FIRST
};

static bool suits(enum unit needed, enum unit unit)
{
	return needed == UNIT_SAMPLE || needed == unit;
}

/* To perf, figures are keys that come after most others. */
static bool comes_before_keys(const struct field *field, enum unit unit)
{
	return field->style != FIELD_FIGURE && suits(field->unit, unit);
}

static struct column column_named(const char *word, enum preference preference, enum unit unit)
{
	const struct key *const *key = all_keys;
	const struct field *const *field = all_fields;

	while (*key && !string_abbreviates(word, (*key)->name))
		key++;
	while (*field && !string_abbreviates(word, (*field)->name))
		field++;
	if (*field && (!*key || (preference == FIELDS_FIRST && comes_before_keys(*field, unit))))
		return (struct column){ .field = *field };
	return (struct column){ .key = *key };
}

static void add_column(column_vector *list, struct column column)
{
	vector_for_each(other, list)
		if (other->key == column.key && other->field == column.field)
			return;
	vector_push(list, column);
}

static void add_field(column_vector *list, const struct field *field, bool wanted)
{
	if (wanted)
		add_column(list, (struct column){ .field = field });
}

static struct error *refuse(const char *word, const char *option)
{
	static const char *const unsupported[] = { "type", "typeoff", "typecln" };

	for (size_t i = 0; i < ARRAY_SIZE(unsupported); i++)
		if (strcasecmp(word, unsupported[i]) == 0)
			return error_new(
				"the key '%s' is not supported: it needs data-type profiling",
				word);
	return error_new("unknown %s key '%s'; --help lists the keys", option, word);
}

/* Whether the word at this offset comes after another, within the same braces. */
static bool follows_in_braces(const char *words, size_t offset)
{
	const char *open = memrchr(words, '{', offset);

	return open && open + strcspn(open, "}") > words + offset &&
	       open + strspn(open, KEY_SEPARATORS) < words + offset;
}

static enum unit unit_of(struct column column)
{
	return column.key ? column.key->unit : column.field->unit;
}

static struct error *check_unit(struct column column, enum unit unit)
{
	const enum unit needed = unit_of(column);

	if (suits(needed, unit))
		return NULL;
	return error_new("the key '%s' needs %s",
			 column.key ? column.key->name : column.field->name,
			 needed == UNIT_BRANCH ? "branch mode (-b), on a recording made with -b"
					       : "--mem-mode, on a recording made with -d");
}

static struct error *add_word(column_vector *list, const char *word, bool shares_level,
			      enum preference preference, const struct column_request *request)
{
	struct column column = column_named(word, preference, request->unit);
	const bool known = column.key || column.field;
	const key_vector *trace_keys = NULL;

	if (request->traces && (!known || !suits(unit_of(column), request->unit)))
		TRY(traces_keys_named(request->traces, word, &trace_keys));
	if (trace_keys) {
		vector_for_each(key, trace_keys)
			add_column(list,
				   (struct column){ .key = *key,
						    .shares_level = shares_level ||
								    key != trace_keys->items });
		return NULL;
	}
	if (!known)
		return refuse(word, preference == KEYS_FIRST ? "--sort" : "--fields");
	TRY(check_unit(column, request->unit));
	column.shares_level = shares_level;
	add_column(list, column);
	return NULL;
}

static struct error *add_named(column_vector *list, const char *words, enum preference preference,
			       const struct column_request *request)
{
	const char *option = preference == KEYS_FIRST ? "--sort" : "--fields";
	AUTO_FREE char *copy = xstrdup(words);
	char *rest;

	if (!words[strspn(words, KEY_SEPARATORS)])
		return error_new("%s names no key", option);
	for (char *word = strtok_r(copy, KEY_SEPARATORS, &rest); word;
	     word = strtok_r(NULL, KEY_SEPARATORS, &rest))
		TRY(add_word(list, word, follows_in_braces(words, word - copy), preference,
			     request));
	return NULL;
}

/* Whether the list replaces the default, rather than adding to it with a leading `+`. */
static bool replaces(const char *list)
{
	return list && *list != '+';
}

static const char *without_plus(const char *list)
{
	return list + (*list == '+');
}

static bool mentions(const char *list, const char *word)
{
	return list && strstr(list, word);
}

/* The columns that lead a report: two with children and two without. Those it lacks are NULL. */
struct shares {
	const struct field *fields[4];
};

static struct shares shares_for(const struct column_request *request)
{
	const bool second = request->latency == LATENCY_FIRST; /* overhead's place in each pair */
	const bool latency = request->latency != LATENCY_NOWHERE;
	struct shares shares = { 0 };

	shares.fields[second] = request->children ? &field_children : NULL;
	shares.fields[!second] = request->children && latency ? &field_latency_children : NULL;
	shares.fields[2 + second] = &field_overhead;
	shares.fields[2 + !second] = latency ? &field_latency : NULL;
	return shares;
}

/* Sort keys that name a share say where it goes. Unless latency is to lead, they say so for all. */
static bool is_implied(const struct field *share, const struct column_request *request)
{
	if (request->latency == LATENCY_FIRST)
		return !mentions(request->sort, share->name);
	return !mentions(request->sort, field_overhead.name) &&
	       !mentions(request->sort, field_latency.name);
}

static struct error *choose_order(column_vector *order, const struct column_request *request)
{
	const char *sort = request->sort;
	const struct shares shares = shares_for(request);

	for (size_t i = 0; !replaces(request->fields) && i < ARRAY_SIZE(shares.fields); i++)
		add_field(order, shares.fields[i],
			  shares.fields[i] && is_implied(shares.fields[i], request));
	if (sort ? !replaces(sort) : !replaces(request->fields))
		TRY(add_named(order, request->default_sort, KEYS_FIRST, request));
	if (sort)
		TRY(add_named(order, without_plus(sort), KEYS_FIRST, request));
	if (request->unit == UNIT_BRANCH && mentions(sort, "symbol"))
		add_column(order, (struct column){ .key = &key_ipc_lbr });
	if (request->parent)
		add_column(order, (struct column){ .key = &key_parent });
	return NULL;
}

static bool lists_field(const column_vector *list, const struct field *field)
{
	vector_for_each(column, list)
		if (column->field == field)
			return true;
	return false;
}

static struct error *choose_shown(struct columns *columns, const struct column_request *request)
{
	column_vector *shown = &columns->shown;

	if (!replaces(request->fields)) {
		const struct shares shares = shares_for(request);

		for (size_t i = 0; i < ARRAY_SIZE(shares.fields); i++)
			add_field(shown, shares.fields[i],
				  shares.fields[i] &&
					  lists_field(&columns->order, shares.fields[i]));
		add_field(shown, &field_system, request->cpu_utilization);
		add_field(shown, &field_user, request->cpu_utilization);
		add_field(shown, &field_samples, request->samples);
		add_field(shown, &field_period, request->period);
	}
	return request->fields
		       ? add_named(shown, without_plus(request->fields), FIELDS_FIRST, request)
		       : NULL;
}

static void assign_sums(struct columns *columns)
{
	columns->sum_count = columns->children ? SUM_CHILDREN + 1 : COST_WORDS;
	vector_for_each(column, &columns->shown) {
		if (column->key) {
			key_needs_add(&columns->needs, &column->key->needs);
			continue;
		}
		key_needs_add(&columns->needs,
			      &(struct key_needs){ .facets = column->field->needs });

		const u32 own_sums = column->field->amount ? 1 + !!column->field->per
							   : column->field->class_count;
		column->sum = own_sums ? columns->sum_count : column->field->sum;
		columns->sum_count += own_sums;
		if (column->field->with_children && !columns->children)
			column->sum = NO_ID;
		vector_for_each(twin, &columns->order)
			if (twin->field == column->field)
				twin->sum = column->sum;
	}
}

static char *sort_text_for(const struct column_request *request)
{
	if (!request->sort)
		return request->fields ? NULL : xstrdup(request->default_sort);
	return replaces(request->sort)
		       ? xstrdup(request->sort)
		       : xasprintf("%s,%s", request->default_sort, without_plus(request->sort));
}

struct error *columns_init(struct columns *columns, const struct column_request *request)
{
	*columns = (struct columns){ .unit = request->unit,
				     .elf_machine = request->elf_machine,
				     .children = request->children,
				     .says_self = request->children && !replaces(request->fields) };
	columns->sort_text = sort_text_for(request);
	TRY(choose_order(&columns->order, request));
	TRY(choose_shown(columns, request));
	vector_for_each(column, &columns->order)
		add_column(&columns->shown, *column);
	vector_for_each(column, &columns->shown)
		add_column(&columns->order, *column);
	assign_sums(columns);
	return NULL;
}

static bool lists_key(const column_vector *list, const struct key *key)
{
	vector_for_each(column, list)
		if (column->key == key)
			return true;
	return false;
}

void columns_init_with_keys(struct columns *columns, const struct columns *all,
			    const column_vector *keys)
{
	*columns = (struct columns){ .children = all->children };
	vector_for_each(column, &all->shown)
		if (!column->key || lists_key(keys, column->key))
			vector_push(&columns->shown, *column);
	vector_for_each(column, &all->order)
		if (!column->key || lists_key(keys, column->key))
			vector_push(&columns->order, *column);
	assign_sums(columns);
}

void columns_deinit(struct columns *columns)
{
	vector_deinit(&columns->shown);
	vector_deinit(&columns->order);
	free(columns->sort_text);
}

const char *column_title(const struct columns *columns, const struct column *column)
{
	if (column->key && column->key->title_on)
		return column->key->title_on(column->key, columns->elf_machine);
	if (column->key)
		return column->key->title;
	return column->field == &field_overhead && columns->says_self ? "Self"
								      : column->field->title;
}

bool columns_have_key(const struct columns *columns, const struct key *key)
{
	return lists_key(&columns->shown, key);
}
