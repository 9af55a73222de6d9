#include "config.h"

#include "config_file.h"
#include "console/message.h"
#include "option.h"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_CONFIG "/etc/perfconfig"

struct config_spec {
	const char *name;
	option_parser *parse; /* NULL if only perf has a use for it */
	size_t offset;
	bool is_switch;
	enum config_scope scope;
};

#define VALUE(name, parse, offset)                                                                 \
	{                                                                                          \
		name, parse, offset, false, CONFIG_FOR_REPORT                                      \
	}
#define SWITCH(name, parse, offset)                                                                \
	{                                                                                          \
		name, parse, offset, true, CONFIG_FOR_REPORT                                       \
	}

static const struct config_spec specs[] = {
	{ "buildid.dir", parse_string, SETTING(symbols.build_id_cache), false, CONFIG_FOR_NAMES },
	VALUE("report.sort_order", parse_string, SETTING(default_sort)),
	VALUE("report.percent-limit", parse_percent_limit, WHOLE_SETTINGS),
	SWITCH("report.children", parse_choice, SETTING(children)),
	SWITCH("report.group", parse_opposite, SETTING(splits_groups)),
	SWITCH("report.skip-empty", parse_opposite, SETTING(keep_empty)),
	VALUE("hist.percentage", parse_percentage, SETTING(relative)),
	VALUE("call-graph.print-type", parse_graph_mode, SETTING(graph.mode)),
	VALUE("call-graph.order", parse_graph_order, SETTING(callers_first)),
	VALUE("call-graph.sort-key", parse_step_key, SETTING(step_key)),
	VALUE("call-graph.threshold", parse_percent, SETTING(graph.threshold)),
	VALUE("call-graph.print-limit", parse_u32, SETTING(graph.limit)),
	VALUE("report.queue-size", NULL, 0),
	VALUE("call-graph.record-mode", NULL, 0),
	VALUE("call-graph.dump-size", NULL, 0),
};

struct loading {
	struct settings *settings;
	enum config_scope scope;
	const char *path;
};

static struct error *parse_truth(const char *text, bool *truth)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "" };
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		*truth = i % 2;
		if (strcasecmp(text, words[i]) == 0)
			return NULL;
	}
	*truth = strtol(text, &end, 0);
	return *end ? error_new("'%s' is neither true nor false", text) : NULL;
}

static struct error *apply(struct settings *settings, const struct config_spec *spec,
			   const char *value)
{
	void *target = (char *)settings + spec->offset;
	bool truth;

	if (spec->is_switch) {
		TRY(parse_truth(value ?: "true", &truth));
		return spec->parse(target, truth ? "" : NULL);
	}
	if (!value || !*value)
		return error_new("it needs a value");
	return spec->parse(target, pool_intern(&settings->strings, value));
}

static struct error *take_setting(void *context, const char *name, const char *value)
{
	const struct loading *loading = context;
	const struct config_spec *spec = specs;

	while (spec < specs + ARRAY_SIZE(specs) && !string_equal(spec->name, name))
		spec++;
	if (spec == specs + ARRAY_SIZE(specs)) {
		if (loading->scope == CONFIG_FOR_REPORT &&
		    (string_starts_with(name, "report.") ||
		     string_starts_with(name, "call-graph.") || !strchr(name, '.')))
			note("%s: there is no setting '%s'", loading->path, name);
		return NULL;
	}
	if (!spec->parse || spec->scope > loading->scope)
		return NULL;
	return error_within(apply(loading->settings, spec, value), "%s", name);
}

static struct error *load_file(struct settings *settings, enum config_scope scope, const char *path)
{
	return config_file_read(path, take_setting, &(struct loading){ settings, scope, path });
}

/* A file in a standard place need not exist, and the environment can turn it off. */
static struct error *load_standard(struct settings *settings, enum config_scope scope,
				   const char *path, const char *veto)
{
	struct stat status;
	bool vetoed;

	TRY(parse_truth(getenv(veto) ?: "", &vetoed));
	if (vetoed || access(path, R_OK) || stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	if (status.st_uid == 0 || status.st_uid == geteuid())
		return load_file(settings, scope, path);
	note("%s belongs to another user, and was not read", path);
	return NULL;
}

struct error *config_load(struct settings *settings, enum config_scope scope)
{
	const char *only = getenv("PERF_CONFIG"), *home = getenv("HOME");

	if (only)
		return *only ? load_file(settings, scope, only) : NULL;
	TRY(load_standard(settings, scope, SYSTEM_CONFIG, "PERF_CONFIG_NOSYSTEM"));
	if (!home || !*home)
		return NULL;

	AUTO_FREE char *own = xasprintf("%s/.perfconfig", home);
	return load_standard(settings, scope, own, "PERF_CONFIG_NOGLOBAL");
}
