#include "symbols/names/stable_name.h"

#include "symbols/names/lambda_name.h"
#include "symbols/names/script_name.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define RUST_HASH_DIGITS 16
#define SHORTEST_CRATE_HASH 8

/* An address, or a name that was made up for a whole file or a range of it. */
static bool stands_for_no_name(const char *name)
{
	const char *offset = strstr(name, "+0x");
	const char *number = offset ? offset + 3 : string_starts_with(name, "0x") ? name + 2 : name;

	if (string_starts_with(name, "[JIT] tid "))
		return true;
	if (*name == '[' && string_ends_with(name, "]"))
		return !strchr(name + 1, '[');
	if (number == name)
		return *name && !name[strspn(name, "0")];
	return *number && !number[strspn(number, HEX_DIGITS)];
}

/* The length of the clone's suffix at `dot`, with its number; 0 if it is something else. */
static size_t clone_suffix(const char *dot)
{
	/* Without their numbers, some would be names in their own right, as in Go's `main.part`. */
	static const struct {
		const char *word;
		bool numbered;
	} kinds[] = {
		{ "cold", false },	 { "localalias", false }, { "argprom", false },
		{ "argelim", false },	 { "constprop", true },	  { "isra", true },
		{ "llvm", true },	 { "lto_priv", true },	  { "part", true },
		{ "specialized", true }, { "__uniq", true },	  { "__part", true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!string_starts_with(dot + 1, kinds[i].word))
			continue;

		const char *end = dot + 1 + strlen(kinds[i].word);
		const size_t digits = *end == '.' ? strspn(end + 1, DIGITS "ABCDEF") : 0;
		end += digits ? 1 + digits : 0;
		if ((digits || !kinds[i].numbered) && (!*end || *end == '.' || *end == ' '))
			return end - dot;
	}
	return 0;
}

static size_t hash_after(const char *at, const char *prefix, const char *ending)
{
	if (!string_starts_with(at, prefix))
		return 0;

	const char *hash = at + strlen(prefix);
	return strspn(hash, HEX_DIGITS) == RUST_HASH_DIGITS &&
			       string_starts_with(hash + RUST_HASH_DIGITS, ending)
		       ? strlen(prefix) + RUST_HASH_DIGITS
		       : 0;
}

/* The length of what is to be left out here, or 0. */
static size_t unstable_part(const char *name, const char *at)
{
	switch (*at) {
	case '.':
		return at[-1] == ')' ? 0 : clone_suffix(at); /* not Go's `(*T).cold` */
	case ' ':
		if (string_starts_with(at, " [clone .") && strchr(at, ']'))
			return strchr(at, ']') + 1 - at;
		if ((string_starts_with(at, " (.") || string_equal(at, " (inlined)")) &&
		    strchr(at, ')'))
			return strchr(at, ')') + 1 - at;
		return 0;
	case ':':
		return hash_after(at, "::h", "");
	case '1':
		return hash_after(at, "17h", "E") ?: lambda_number(name, at);
	case '[': {
		const size_t digits = strspn(at + 1, HEX_DIGITS);

		return digits >= SHORTEST_CRATE_HASH && string_starts_with(at + 1 + digits, "]::")
			       ? digits + 2
			       : 0;
	}
	default:
		return strchr(DIGITS LAMBDA_MARKS, *at) ? lambda_number(name, at) : 0;
	}
}

void text_add_stable_name(struct text *out, const char *name)
{
	if (stands_for_no_name(name)) {
		text_add(out, STABLE_UNNAMED);
		return;
	}
	if (text_add_script_name(out, name))
		return;
	for (const char *at = name; *at;) {
		const size_t skipped = at == name ? 0 : unstable_part(name, at);
		const size_t kept = skipped ? 0 : 1 + strcspn(at + 1, ". :[" DIGITS LAMBDA_MARKS);

		text_append(out, at, kept);
		at += skipped + kept;
	}
}
