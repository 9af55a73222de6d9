/*
 * The libFuzzer target for every parser. It puts the input where the program will read it, and runs
 * the program, so whatever uses the parsed data is tried as well. It runs in a folder that `run`
 * has prepared, and is steered by the environment:
 *
 *   FUZZ_FILE              the file that takes the input, if any
 *   FUZZ_OFFSET, FUZZ_SIZE the part of it to overwrite; without them, the input is the whole file
 *   FUZZ_COMMANDS          lines of arguments, of which the size of the input picks one
 *   FUZZ_PROBE             what to call instead of the program: see probes.c
 */
#include "../../cmd/console/message.h"
#include "base/file.h"
#include "probes.h"

#include <fcntl.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int program_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const u8 *input, size_t size);
size_t LLVMFuzzerMutate(u8 *input, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(u8 *input, size_t size, size_t room, unsigned seed);

#define MUTATIONS_PER_PADDING 8

static struct scene {
	const char *path;
	struct text original;
	size_t offset, size;
	string_vector commands;
	fuzz_probe *probe;
	int printed; /* takes the place of stdout and stderr */
} scene;

/* It leaks when it gives up on a format. */
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent";
}

void require(bool condition, const char *complaint)
{
	if (condition)
		return;

	/* stderr is taken, and a sanitizer's report has no room for this. */
	FILE *file = fopen("complaint", "w");
	fprintf(file, "%s\n", complaint);
	fclose(file);
	__builtin_trap();
}

static void set_scene(void)
{
	char *commands = xstrdup(getenv("FUZZ_COMMANDS") ?: "");

	scene.path = getenv("FUZZ_FILE");
	scene.offset = strtoul(getenv("FUZZ_OFFSET") ?: "0", NULL, 0);
	scene.size = strtoul(getenv("FUZZ_SIZE") ?: "0", NULL, 0);
	scene.probe = fuzz_probe_named(getenv("FUZZ_PROBE") ?: "");
	require(!scene.size || (scene.path && read_regular(scene.path, &scene.original)),
		"FUZZ_FILE cannot be read");
	while (commands)
		vector_push(&scene.commands, strsep(&commands, "\n"));
	scene.printed = memfd_create("printed", 0);
	fcntl(scene.printed, F_SETFL, O_APPEND);
	dup2(scene.printed, STDOUT_FILENO);
	dup2(scene.printed, STDERR_FILENO);
}

static void place(const u8 *input, size_t size)
{
	CLEANUP(close_descriptor) const int fd = open(scene.path, O_WRONLY | O_CREAT, 0600);

	if (scene.size) {
		const size_t taken = MIN(size, scene.size);

		lseek(fd, (off_t)scene.offset, SEEK_SET);
		require(write_fully(fd, input, taken) &&
				write_fully(fd, scene.original.items + scene.offset + taken,
					    scene.size - taken),
			"FUZZ_FILE cannot be written");
	} else {
		require(write_fully(fd, input, size) && !ftruncate(fd, (off_t)size),
			"FUZZ_FILE cannot be written");
	}
}

static int run(const char *command)
{
	AUTO_FREE char *line = xasprintf(PROGRAM " %s -j1 --symfs root", command);
	string_vector arguments = { 0 };

	for (char *rest = line; rest;)
		vector_push(&arguments, strsep(&rest, " "));
	vector_push(&arguments, NULL);
	optind = 0;

	const int status = program_main((int)arguments.count - 1, (char **)arguments.items);
	vector_deinit(&arguments);
	return status;
}

static void check_printed(void)
{
	CLEANUP(text_deinit) struct text printed = { 0 };

	lseek(scene.printed, 0, SEEK_SET);
	require(read_rest(scene.printed, &printed) && !ftruncate(scene.printed, 0),
		"the output is lost");
	text_string(&printed);
	vector_for_each(byte, &printed)
		require((u8)*byte >= ' ' || *byte == '\n' || *byte == '\t' ||
				!strncmp(byte, "\r\n", 2),
			"a control character was printed");
}

/* Most changes of size break a file. Padding it does not, and tries it with another command. */
size_t LLVMFuzzerCustomMutator(u8 *input, size_t size, size_t room, unsigned seed)
{
	const size_t padding = seed / MUTATIONS_PER_PADDING % scene.commands.count;

	if (seed % MUTATIONS_PER_PADDING || !padding || padding > room - size)
		return LLVMFuzzerMutate(input, size, room);
	memset(input + size, 0, padding);
	return size + padding;
}

int LLVMFuzzerTestOneInput(const u8 *input, size_t size)
{
	if (!scene.commands.count)
		set_scene();
	if (scene.path)
		place(input, size);
	if (scene.probe) {
		scene.probe(input, size);
		return 0;
	}
	require(run(scene.commands.items[size % scene.commands.count]) <= STATUS_DAMAGED,
		"the exit status has no meaning");
	check_printed();
	return 0;
}
