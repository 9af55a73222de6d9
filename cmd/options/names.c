/* The options that say where names come from, and how they are shown. */
#include "option.h"

static struct error *parse_symfs(void *target, const char *text)
{
	struct settings *settings = target;
	const bool flat = string_ends_with(text, ",flat");
	const bool has_layout = flat || string_ends_with(text, ",hierarchy");

	free(settings->symfs);
	settings->symfs =
		xstrndup(text, has_layout ? (size_t)(strrchr(text, ',') - text) : strlen(text));
	settings->symbols.symfs = settings->symfs;
	settings->symbols.symfs_flat = flat;
	if (!settings->symbols.cache_given)
		settings->symbols.build_id_cache = NULL; /* DIR/.debug, whatever is configured */
	return NULL;
}

static struct error *parse_cache(void *target, const char *text)
{
	struct settings *settings = target;

	settings->symbols.cache_given = true;
	return parse_string(&settings->symbols.build_id_cache, text);
}

static struct error *parse_unnamed(void *target, const char *text)
{
	static const char *const words[] = { [UNNAMED_BY_ADDRESS] = "address",
					     [UNNAMED_BY_FUNCTION] = "function",
					     [UNNAMED_BY_DSO] = "dso",
					     NULL };
	struct settings *settings = target;
	int choice;

	TRY(parse_word(!text ? "address" : *text ? text : "function", words, &choice));
	settings->symbols.unnamed = choice;
	settings->unnamed_given = true;
	return NULL;
}

const struct option_group symbol_options = {
	"Names",
	(const struct option_spec[]){
		{ "symfs", 0, "DIR[,flat]",
		  "look for binaries under DIR; flat: by their base names", parse_symfs,
		  WHOLE_SETTINGS },
		{ "buildid-dir", 0, "DIR", "perf's build-id cache (default: ~/.debug)", parse_cache,
		  WHOLE_SETTINGS },
		{ "vmlinux", 'k', "FILE", "take the kernel's names from this image", parse_string,
		  SETTING(symbols.vmlinux) },
		{ "kallsyms", 0, "FILE", "take the kernel's names from this copy of /proc/kallsyms",
		  parse_string, SETTING(symbols.kallsyms) },
		{ "ignore-vmlinux", 0, NULL, "do not look for a kernel image", parse_bool,
		  SETTING(symbols.ignore_vmlinux) },
		{ "modules", 'm', NULL, "name the code of kernel modules (default)", parse_opposite,
		  SETTING(symbols.ignore_modules) },
		{ "demangle", 0, NULL, "demangle names (default; see --no-demangle)", parse_bool,
		  SETTING(symbols.demangle) },
		{ "demangle-kernel", 0, NULL, "demangle the kernel's names too", parse_bool,
		  SETTING(symbols.demangle_kernel) },
		{ "debuginfod", 0, NULL, "fetch missing files from the servers in DEBUGINFOD_URLS",
		  parse_bool, SETTING(symbols.debuginfod) },
		{ "group-unnamed", 0, "[BY]",
		  "give unnamed code a row for each function (if BY is left out), dso or address",
		  parse_unnamed, WHOLE_SETTINGS },
		{ "full-source-path", 0, NULL, "show source files with their folders", parse_bool,
		  SETTING(full_source_paths) },
		{ 0 },
	},
};
