/* mkrecording [OUTPUT] < SCRIPT: builds a perf.data file. tests/README.md gives the syntax. */
#include "recording.h"

#include "base/file.h"

#include <stdio.h>
#include <unistd.h>

static void run_default(UNUSED struct recording *recording, struct line *line)
{
	vector_for_each(argument, &line->arguments) {
		argument->used = true;
		vector_push(&line->scope->defaults, *argument);
	}
}

static void run_seed(UNUSED struct recording *recording, struct line *line)
{
	line->scope->random_state = line_number(line, "value", 0);
}

static const struct {
	const char *name;
	command *run;
} commands[] = {
	{ "sample", run_sample },
	{ "auxtrace", run_auxtrace },
	{ "build_id", run_build_id },
	{ "bytes", run_bytes },
	{ "cgroup", run_cgroup },
	{ "comm", run_comm },
	{ "compress", run_compress },
	{ "default", run_default },
	{ "deferred", run_deferred },
	{ "event", run_event },
	{ "exit", run_exit },
	{ "feature", run_feature },
	{ "fork", run_fork },
	{ "group", run_group },
	{ "header", run_header },
	{ "ksymbol", run_ksymbol },
	{ "layout", run_layout },
	{ "lost", run_lost },
	{ "lost_samples", run_lost_samples },
	{ "mmap", run_mmap },
	{ "mmap2", run_mmap2 },
	{ "namespaces", run_namespaces },
	{ "omit", run_omit },
	{ "part", run_part },
	{ "plain", run_plain },
	{ "read", run_read },
	{ "record", run_record },
	{ "rename", run_rename },
	{ "round", run_round },
	{ "seed", run_seed },
	{ "switch", run_switch },
};

static void run_line(struct recording *recording, struct line *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!string_equal(commands[i].name, line->command))
			continue;
		for (u64 times = line_number(line, "times", 1); times; times--) {
			commands[i].run(recording, line);
			line_check_used(line);
		}
		return;
	}
	line_fail(line, "unknown command '%s'", line->command);
}

static struct line *matching_end(struct line *repeat, const struct line *end)
{
	unsigned depth = 0;
	for (struct line *line = repeat; line < end; line++) {
		depth += string_equal(line->command, "repeat");
		if (string_equal(line->command, "end") && --depth == 0)
			return line;
	}
	line_fail(repeat, "'repeat' has no 'end'");
}

static void run_lines(struct recording *recording, struct line *line, const struct line *end,
		      unsigned depth)
{
	for (; line < end; line++) {
		if (!string_equal(line->command, "repeat")) {
			run_line(recording, line);
			continue;
		}
		if (depth == LOOP_DEPTH || line->arguments.count != 1)
			line_fail(line, "'repeat' takes a count and nests %d deep", LOOP_DEPTH);
		struct line *const last = matching_end(line, end);
		const u64 count = line_evaluate(line, line->arguments.items[0].key);
		for (u64 turn = 0; turn < count; turn++) {
			line->scope->counters[depth] = turn;
			run_lines(recording, line + 1, last, depth + 1);
		}
		line = last;
	}
}

static void run_script(struct recording *recording, char *script)
{
	struct scope scope = { 0 };
	struct line last = { .scope = &scope };
	VECTOR(struct line) lines = { 0 };
	while (script) {
		struct line line = { .number = ++last.number, .scope = &scope };
		line_parse(&line, strsep(&script, "\n"));
		if (line.command)
			vector_push(&lines, line);
	}
	if (lines.count)
		run_lines(recording, lines.items, lines.items + lines.count, 0);
	if (!recording->events.count)
		line_fail(&last, "the script has no event");
	add_default_features(recording, &last);

	vector_for_each(line, &lines)
		vector_deinit(&line->arguments);
	vector_deinit(&lines);
	vector_deinit(&scope.defaults);
}

int main(int argc, char **argv)
{
	CLEANUP(text_deinit) struct text script = { 0 };
	if (argc > 2 || !read_rest(STDIN_FILENO, &script)) {
		fputs("usage: mkrecording [OUTPUT] < SCRIPT\n", stderr);
		return 2;
	}
	text_add_char(&script, '\0');

	CLEANUP(recording_deinit) struct recording recording = { 0 };
	run_script(&recording, script.items);
	if (!recording_write(&recording, argv[1])) {
		perror("mkrecording: cannot write the recording");
		return 2;
	}
	return 0;
}
