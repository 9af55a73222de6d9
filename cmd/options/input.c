/* The options of every command: what to read, and where names come from. */
#include "option.h"

static struct error *parse_workers(void *target, const char *text)
{
	u64 count;

	TRY(parse_number(text, 1, WORKER_LIMIT, &count));
	*(unsigned *)target = count;
	return NULL;
}

static struct error *parse_colour(void *target, const char *text)
{
	static const char *const words[] = {
		[CHOICE_AUTO] = "auto", [CHOICE_YES] = "always", [CHOICE_NO] = "never", NULL
	};
	const int choice = !text ? CHOICE_NO : !*text ? CHOICE_YES : word_index(text, words);

	if (choice < 0)
		return error_new("'%s' is not always, never or auto", text);
	*(enum choice *)target = choice;
	return NULL;
}

const struct option_group general_options = {
	"General",
	(const struct option_spec[]){
		{ "help", 'h', NULL, "show this help", parse_bool, SETTING(help) },
		{ "version", 0, NULL, "show the version", parse_bool, SETTING(version) },
		{ "quiet", 'q', NULL, "leave out headings and notes", parse_bool, SETTING(quiet) },
		{ "verbose", 'v', NULL, "show whole paths, addresses and where names came from",
		  parse_bool, SETTING(verbose) },
		{ "stdio-color", 0, "[WHEN]", "always, never, or auto: on a terminal", parse_colour,
		  SETTING(colour) },
		{ "jobs", 'j', "N", "use N threads (default: the CPUs available)", parse_workers,
		  SETTING(workers) },
		{ "timing", 0, NULL, "show the time of each pass, and peak memory", parse_bool,
		  SETTING(timing) },
		{ 0 },
	},
};

static struct error *parse_input(void *target, const char *text)
{
	vector_push((string_vector *)target, text);
	return NULL;
}

static struct error *parse_itrace(void *target, const char *text)
{
	if (text)
		return error_new(
			"decoding hardware traces is not supported; `perf inject --itrace` turns them into samples");
	*(bool *)target = true;
	return NULL;
}

const struct option_group input_options = {
	"Input",
	(const struct option_spec[]){
		{ "input", 'i', "FILE",
		  "a file, a directory, or - (default: a piped stdin, else perf.data)", parse_input,
		  SETTING(inputs) },
		{ "force", 'f', NULL, "read a file that belongs to another user", parse_bool,
		  SETTING(force) },
		{ "itrace", 0, "[OPTIONS]", NULL, parse_itrace, SETTING(no_itrace) },
		{ 0 },
	},
};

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
	settings->symbols.build_id_cache = NULL; /* DIR/.debug, whatever is configured */
	return NULL;
}

static struct error *parse_unnamed(void *target, const char *text)
{
	static const char *const words[] = { [UNNAMED_BY_ADDRESS] = "address",
					     [UNNAMED_BY_FUNCTION] = "function",
					     [UNNAMED_BY_DSO] = "dso",
					     NULL };
	const int choice = !text    ? UNNAMED_BY_ADDRESS
			   : !*text ? UNNAMED_BY_FUNCTION
				    : word_index(text, words);

	if (choice < 0)
		return error_new("'%s' is not function, dso or address", text);
	struct settings *settings = target;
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
		{ "buildid-dir", 0, "DIR", "perf's build-id cache (default: ~/.debug)",
		  parse_string, SETTING(symbols.build_id_cache) },
		{ "vmlinux", 'k', "FILE", "take the kernel's names from this image", parse_string,
		  SETTING(symbols.vmlinux) },
		{ "kallsyms", 0, "FILE", "take them from this copy of /proc/kallsyms", parse_string,
		  SETTING(symbols.kallsyms) },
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
		{ "group-unnamed", 0, "[BY]", "gather code without names by function or by dso",
		  parse_unnamed, WHOLE_SETTINGS },
		{ "full-source-path", 0, NULL, "show source files with their folders", parse_bool,
		  SETTING(full_source_paths) },
		{ 0 },
	},
};
