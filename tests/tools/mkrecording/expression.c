/* Unsigned 64-bit arithmetic, by recursive descent. */
#include "script.h"

#include <ctype.h>

struct parser {
	struct line *line;
	const char *whole;
	const char *at;
};

static const struct named_value context_marks[] = {
	{ "HV", -32 },	      { "KERNEL", -128 }, { "USER", -512 },
	{ "DEFERRED", -640 }, { "GUEST", -2048 },
};

static u64 parse_sum(struct parser *parser);

static _Noreturn void reject(const struct parser *parser)
{
	line_fail(parser->line, "cannot evaluate '%s'", parser->whole);
}

static bool take(struct parser *parser, const char *token)
{
	const bool found = string_starts_with(parser->at, token);
	if (found)
		parser->at += strlen(token);
	return found;
}

static u64 parse_parenthesised(struct parser *parser)
{
	const u64 value = parse_sum(parser);
	if (!take(parser, ")"))
		reject(parser);
	return value;
}

static u64 divisor(const struct parser *parser, u64 value)
{
	if (!value)
		reject(parser);
	return value;
}

/* Knuth's MMIX generator, so that a seed gives the same recording on every machine. */
static u64 next_random(struct scope *scope)
{
	scope->random_state = scope->random_state * 6364136223846793005 + 1442695040888963407;
	return scope->random_state >> 32;
}

static u64 parse_operand(struct parser *parser)
{
	if (isdigit(*parser->at)) {
		char *end;
		const int base = string_starts_with(parser->at, "0x") ? 16 : 10;
		const u64 value = strtoull(parser->at, &end, base);
		parser->at = end;
		return value;
	}
	if (take(parser, "-"))
		return -parse_operand(parser);
	if (take(parser, "("))
		return parse_parenthesised(parser);
	if (take(parser, "rand(")) {
		const u64 limit = divisor(parser, parse_parenthesised(parser));
		return next_random(parser->line->scope) % limit;
	}
	for (size_t i = 0; i < ARRAY_SIZE(context_marks); i++)
		if (take(parser, context_marks[i].name))
			return context_marks[i].value;
	if (*parser->at < 'i' || *parser->at >= 'i' + LOOP_DEPTH)
		reject(parser);
	return parser->line->scope->counters[*parser->at++ - 'i'];
}

static u64 parse_product(struct parser *parser)
{
	for (u64 value = parse_operand(parser);;) {
		if (take(parser, "*"))
			value *= parse_operand(parser);
		else if (take(parser, "/"))
			value /= divisor(parser, parse_operand(parser));
		else if (take(parser, "%"))
			value %= divisor(parser, parse_operand(parser));
		else
			return value;
	}
}

static u64 parse_sum(struct parser *parser)
{
	for (u64 value = parse_product(parser);;) {
		if (take(parser, "+"))
			value += parse_product(parser);
		else if (take(parser, "-"))
			value -= parse_product(parser);
		else
			return value;
	}
}

u64 line_evaluate(struct line *line, const char *expression)
{
	struct parser parser = { .line = line, .whole = expression, .at = expression };
	const u64 value = parse_sum(&parser);
	if (*parser.at)
		reject(&parser);
	return value;
}
