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

/* The text up to `end`, less what lies between `folder` and the last slash. */
static void add_without_folder(struct text *out, const char *text, const char *folder,
			       const char *end)
{
	const char *file = (const char *)memrchr(folder, '/', end - folder) + 1;

	text_append(out, text, folder - text);
	text_append(out, file, end - file);
}

/* The last word that starts a path, or NULL. A function may well be called `GET /users`. */
static const char *last_path(const char *text, const char *end)
{
	for (const char *blank = end; (blank = memrchr(text, ' ', blank - text));)
		if (blank[1] == '/' || string_starts_with(blank + 1, "file:/"))
			return blank + 1;
	return NULL;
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

		const char *path = *end ? last_path(function, end) : NULL;
		text_add(out, kinds[i]);
		if (path)
			add_without_folder(out, function, path, end);
		else
			text_append(out, function, end - function);
		return true;
	}
	return false;
}

/* `py::function:/folder/file.py` */
static bool add_python_name(struct text *out, const char *name)
{
	const char *colon =
		string_starts_with(name, "py::") ? strchr(name + strlen("py::"), ':') : NULL;

	if (!colon || colon[1] == ':' || !strchr(colon, '/'))
		return false;
	add_without_folder(out, name, colon + 1, name + strlen(name));
	return true;
}

bool text_add_script_name(struct text *out, const char *name)
{
	return add_v8_name(out, name) || add_python_name(out, name);
}
