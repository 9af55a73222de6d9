#include "symbols/names/demangle.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Names refer back to their own parts, so a short one can stand for more text than memory holds. */
#define LONGEST_NAME MiB

struct collector {
	struct text *out;
	size_t start;
	jmp_buf too_long;
};

static void collect(const char *piece, size_t length, void *context)
{
	struct collector *collector = context;

	if (collector->out->count - collector->start > LONGEST_NAME)
		longjmp(collector->too_long, 1);
	text_append(collector->out, piece, length);
}

/* libiberty hands over the digits of a constant wider than 64 bits from one place too late. */
static void collect_rust(const char *piece, size_t length, void *context)
{
	const struct text *out = ((struct collector *)context)->out;
	const bool is_late = length > 2 * sizeof(u64) && piece[length - 1] == '_' &&
			     out->count >= 2 && !memcmp(out->items + out->count - 2, "0x", 2);

	collect(piece - is_late, length, context);
}

/* libiberty cannot be told to stop, but keeps its state on the stack, so a jump does it. */
static bool run_libiberty(typeof(rust_demangle_callback) *demangler, const char *name, int options,
			  demangle_callbackref callback, struct text *out)
{
	struct collector collector = { out, out->count };

	if (setjmp(collector.too_long))
		return false;
	return demangler(name, options, callback, &collector);
}

/* The `.llvm.NUMBER` that ends a name, or NULL. */
static const char *llvm_hash_of(const char *name)
{
	static const char mark[] = ".llvm.";
	const char *hash = strstr(name, mark);
	const char *digits = hash ? hash + strlen(mark) : "";

	return digits[strspn(digits, "0123456789ABCDEF@")] ? NULL : hash;
}

/* What the compiler added after a Rust name, such as `.cold`; LLVM's own hash is dropped. */
static void add_rust_suffix(struct text *out, const char *name)
{
	const char *end = llvm_hash_of(name) ?: name + strlen(name);
	const char *suffix = memchr(name, '.', end - name);

	if (name[1] == 'Z') {
		/* Legacy names have dots of their own, but none after their hash. */
		const char *last = name;

		for (const char *at = name; (at = strstr(at, "17h")) && at < end; at++)
			last = at;
		suffix = memchr(last, '.', end - last);
	}
	if (suffix)
		text_append(out, suffix, end - suffix);
}

static bool demangle_rust(struct text *out, const char *name, enum demangle_style style)
{
	const bool may_be_rust = string_starts_with(name, "_R") ||
				 (string_starts_with(name, "_ZN") && strstr(name, "17h"));

	if (!may_be_rust || !run_libiberty(rust_demangle_callback, name, 0, collect_rust, out))
		return false;
	if (style == DEMANGLE_FULL)
		add_rust_suffix(out, name);
	return true;
}

static bool demangle_cxx(struct text *out, const char *name, enum demangle_style style)
{
	return (string_starts_with(name, "_Z") || string_starts_with(name, "_GLOBAL_")) &&
	       run_libiberty(cplus_demangle_v3_callback, name,
			     style == DEMANGLE_FULL ? DMGL_PARAMS : 0, collect, out);
}

static bool demangle_ocaml(struct text *out, const char *name, UNUSED enum demangle_style style)
{
	static const char prefix[] = "caml";

	if (!string_starts_with(name, prefix) || !isupper((u8)name[strlen(prefix)]))
		return false;
	for (const char *at = name + strlen(prefix); *at;) {
		if (string_starts_with(at, "__")) {
			text_add_char(out, '.');
			at += 2;
		} else if (at[0] == '$' && isxdigit((u8)at[1]) && isxdigit((u8)at[2])) {
			text_add_char(out, (char)strtoul((char[]){ at[1], at[2], 0 }, NULL, 16));
			at += 3;
		} else {
			text_add_char(out, *at++);
		}
	}
	return true;
}

static const char *java_primitive(char code)
{
	static const char codes[] = "BCDFIJSVZ";
	static const char *const names[] = { "byte", "char",  "double", "float",  "int",
					     "long", "short", "void",	"boolean" };
	const char *found = code ? strchr(codes, code) : NULL;

	return found ? names[found - codes] : NULL;
}

/* Adds the type that `descriptor` starts with. Returns what follows it, or NULL. */
static const char *add_java_type(struct text *out, const char *descriptor)
{
	const size_t dimensions = strspn(descriptor, "[");
	const char *at = descriptor + dimensions;

	if (java_primitive(*at)) {
		text_add(out, java_primitive(*at));
	} else if (*at == 'L' && strchr(at, ';')) {
		while (*++at != ';')
			text_add_char(out, *at == '/' ? '.' : *at);
	} else {
		return NULL;
	}
	for (size_t i = 0; i < dimensions; i++)
		text_add(out, "[]");
	return at + 1;
}

/* `Lpackage/Class;method(PARAMETERS)RESULT` */
static bool demangle_java(struct text *out, const char *name, enum demangle_style style)
{
	const char *method = name[0] == 'L' ? add_java_type(out, name) : NULL;
	const char *open = method ? strchr(method, '(') : NULL;

	if (!open || !strchr(open, ')'))
		return false;
	text_add_char(out, '.');
	text_append(out, method, open - method);
	if (style == DEMANGLE_BARE)
		return true;

	text_add_char(out, '(');
	for (const char *at = open + 1; *at != ')';) {
		if (at > open + 1)
			text_add(out, ", ");
		at = add_java_type(out, at);
		if (!at)
			return false;
	}
	text_add_char(out, ')');
	return true;
}

bool demangle(struct text *out, const char *name, enum demangle_style style)
{
	/* Rust comes first, since its legacy names are valid C++ too. */
	static bool (*const languages[])(struct text *, const char *, enum demangle_style) = {
		demangle_rust,
		demangle_cxx,
		demangle_ocaml,
		demangle_java,
	};
	static const char plt[] = "@plt";
	AUTO_FREE char *target =
		string_ends_with(name, plt) ? xstrndup(name, strlen(name) - strlen(plt)) : NULL;
	const size_t start = out->count;

	for (size_t i = 0; i < ARRAY_SIZE(languages); i++) {
		if (languages[i](out, target ?: name, style)) {
			text_add(out, target ? plt : "");
			return true;
		}
		out->count = start;
	}
	return false;
}
