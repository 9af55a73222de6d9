#include "symbols/names/script_name.h"

#include <ctype.h>

#define V8_TIERS "~^+*'"

/* The start of the `:NUMBER` that ends at `end`, or NULL. */
static const char *number_before(const char *name, const char *end)
{
	const char *at = end;

	while (at > name && isdigit((u8)at[-1]))
		at--;
	return at > name && at < end && at[-1] == ':' ? at - 1 : NULL;
}

/* The text up to `end`, less the folder of the path that starts at `path`, if there is one. */
static void add_without_folder(struct text *out, const char *text, const char *path,
			       const char *end)
{
	const char *slash = path ? memrchr(path, '/', end - path) : NULL;

	if (slash) {
		text_append(out, text, path - text);
		text = slash + 1;
	}
	text_append(out, text, end - text);
}

/* `JS:*function /folder/file.js:LINE:COLUMN` */
static bool add_v8_name(struct text *out, const char *name)
{
	static const char *const kinds[] = { "JS:", "Function:", "LazyCompile:", "Script:",
					     "Eval:" };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		/* With a second colon, it is a class or namespace of C++. */
		if (!string_starts_with(name, kinds[i]) || name[strlen(kinds[i])] == ':')
			continue;

		const char *function = name + strlen(kinds[i]);
		function += strspn(function, V8_TIERS);

		const char *end = function + strlen(function);
		for (const char *number; (number = number_before(function, end));)
			end = number;

		const char *blank = strstr(function, " /") ?: strstr(function, " file:");
		text_add(out, kinds[i]);
		add_without_folder(out, function, blank && blank < end ? blank + 1 : NULL, end);
		return true;
	}
	return false;
}

/* `py::function:/folder/file.py` */
static bool add_python_name(struct text *out, const char *name)
{
	const char *colon =
		string_starts_with(name, "py::") ? strchr(name + strlen("py::"), ':') : NULL;

	if (colon)
		add_without_folder(out, name, colon + 1, name + strlen(name));
	return colon;
}

bool text_add_script_name(struct text *out, const char *name)
{
	return add_v8_name(out, name) || add_python_name(out, name);
}
