#include "session/input/mistaken.h"

#include <errno.h>
#include <regex.h>

/* Past the magic number of tar, and past the comments that start the output of perf. */
#define LOOKED_AT (16 * KiB)

#define PACKED(format, unpacker)                                                                   \
	"it is compressed with " format "; use `" unpacker " FILE | maps-report -i -`"
#define NAME_THE_RECORDING "; name the file that `perf record` wrote, usually perf.data"

static const struct signature {
	size_t offset;
	const char *magic;
	const char *explanation;
} signatures[] = {
	{ 0, "\x1f\x8b", PACKED("gzip", "zcat") },
	{ 0, "\3757zXZ", PACKED("xz", "xzcat") },
	{ 0, "BZh",
	  PACKED("bzip2", "bzcat") ", or `tar xf FILE -C ~/.debug` if `perf archive` made it" },
	{ 0, "\x04\x22\x4d\x18", PACKED("lz4", "lz4cat") },
	{ 0, "PK\3\4",
	  "it is a zip archive; unpack it with `unzip`, and name the recording in it" },
	{ 257, "ustar",
	  "it is a tar archive; unpack it with `tar xf`, and name the recording in it" },
	{ 0, "\177ELF", "it is a program or a library; to record one, use `perf record PROGRAM`" },
	{ 0, "DTiJ", "it is a jitdump, which is found through its recording" NAME_THE_RECORDING },
	{ 0, "PERFILE2", "it ends inside its header, before any record" },
	{ 0, "version https://git-lfs",
	  "it is a Git LFS pointer; fetch the file with `git lfs pull`" },
};

static const struct text_kind {
	const char *line; /* a pattern that some line matches */
	const char *explanation;
} text_kinds[] = {
	{ "^# (Samples: |Overhead|Children)", "it is the text of a report" NAME_THE_RECORDING },
	{ " [0-9]+\\.[0-9]{6,9}: ", "it is the text of `perf script`" NAME_THE_RECORDING },
	{ "^[[{]",
	  "it is JSON, which only diff reads, and only from an uncompressed file" NAME_THE_RECORDING },
	{ "^[^ ;].*;.* [0-9]+\r?$", "it is a list of folded stacks" NAME_THE_RECORDING },
	{ "Performance counter stats", "it is the text of `perf stat`" NAME_THE_RECORDING },
};

static bool has_signature(const struct text *start, const struct signature *signature)
{
	const size_t length = strlen(signature->magic);

	return start->count >= signature->offset + length &&
	       !memcmp(start->items + signature->offset, signature->magic, length);
}

static bool has_line(const char *text, const char *pattern)
{
	regex_t regex;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		out_of_memory();

	const bool found = regexec(&regex, text, 0, NULL, 0) == 0;
	regfree(&regex);
	return found;
}

static const char *explain(struct text *start)
{
	if (!start->count)
		return "it is empty; if `perf record` was to write it, see what that printed";
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++)
		if (has_signature(start, &signatures[i]))
			return signatures[i].explanation;
	if (memchr(start->items, '\0', start->count))
		return memmem(start->items, start->count, "PERFILE2", strlen("PERFILE2"))
			       ? "other output precedes the recording in it; record to a file with -o"
			       : "it is not a perf recording";
	for (size_t i = 0; i < ARRAY_SIZE(text_kinds); i++)
		if (has_line(text_string(start), text_kinds[i].line))
			return text_kinds[i].explanation;
	return "it is text, not a perf recording";
}

struct error *explain_mistaken_input(struct stream *stream)
{
	errno = 0;
	if (!stream_peek(stream, LOOKED_AT) && errno)
		return error_from_errno("reading failed");
	if (stream->peeked.count < LOOKED_AT && unpacker_fault(stream->unpacker))
		return error_new("%s", unpacker_fault(stream->unpacker));
	return error_new("%s", explain(&stream->peeked));
}
