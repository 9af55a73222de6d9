#include "symbols/names/lambda_name.h"

#include "base/text.h"

#include <ctype.h>

#define SHORTEST_CLASS_ADDRESS 8

static size_t digits_at(const char *at)
{
	return strspn(at, "0123456789");
}

static bool follows(const char *name, const char *at, const char *before)
{
	const size_t length = strlen(before);

	return (size_t)(at - name) >= length && string_starts_with(at - length, before);
}

/* `Class$$Lambda$N` and `lambda$method$N(`. */
static bool numbers_java_lambda(const char *name, const char *dollar, const char *end)
{
	const char *method = dollar;

	if (*end && *end != '(')
		return follows(name, dollar, "$$Lambda");
	while (method > name && (isalnum((u8)method[-1]) || strchr("$_", method[-1])))
		method--;
	return string_starts_with(method, "lambda$");
}

/* `package.function.funcN`, but not a function that is itself called `package.func1`. */
static bool numbers_go_closure(const char *name, const char *number, const char *end)
{
	static const char *const kinds[] = { ".func", ".gowrap", ".deferwrap" };

	for (size_t i = 0; i < ARRAY_SIZE(kinds) && (!*end || strchr(".[ ", *end)); i++) {
		if (!follows(name, number, kinds[i]))
			continue;

		const char *outer = number - strlen(kinds[i]);
		while (outer > name && !strchr("./", outer[-1]))
			outer--;
		return follows(name, outer, ".");
	}
	return false;
}

/* The JVM adds its address to the name of a class that it has generated. */
static size_t class_address(const char *slash)
{
	const size_t digits =
		string_starts_with(slash, "/0x") ? strspn(slash + 3, "0123456789abcdef") : 0;

	return digits >= SHORTEST_CLASS_ADDRESS ? strlen("/0x") + digits : 0;
}

size_t lambda_number(const char *name, const char *at)
{
	if (*at == '/')
		return class_address(at);
	if (isdigit((u8)*at) && isdigit((u8)at[-1]))
		return 0;

	const char *number = at + !isdigit((u8)*at);
	const char *end = number + digits_at(number);
	const bool is_lambda =
		*at == '#'   ? *end == '}' /* gcc's `{lambda()#N}`, Rust's `{closure#N}` */
		: *at == '$' ? numbers_java_lambda(name, at, end)
			     : follows(name, at, "$_") /* clang's */ ||
				       numbers_go_closure(name, at, end);

	return is_lambda && end > number ? (size_t)(end - at) : 0;
}
