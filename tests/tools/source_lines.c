/*
 * usage: source_lines [-I] [-L] [-m] [-j THREADS] [-s SYMFS] ELF-FILE <ADDRESSES
 *
 * Prints what sources_look_up() says of each hexadecimal ELF address, a line each: the address, and
 * then a function and a place for each frame, separated by tabs. -I leaves out the inlined calls
 * and -L the lines; -m keeps names mangled.
 */
#include "base/file.h"
#include "base/workers.h"
#include "symbols/source/source.h"

#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <unistd.h>

static u64 file_offset(Elf *elf, u64 address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	errx(2, "no segment holds %#" PRIx64, address);
}

static void print_chain(u64 address, struct source_chain chain)
{
	printf("0x%" PRIx64, address);
	for (u32 i = 0; i < chain.count; i++)
		printf("\t%s\t%s:%u", chain.frames[i].function ?: "-", chain.frames[i].file ?: "??",
		       chain.frames[i].line);
	puts(chain.count ? "" : "\t-\t??:0");
}

static void look_up(const char *path, const struct symbol_options *options,
		    enum source_detail detail, unsigned workers)
{
	AUTO_FREE char *on_disk = xasprintf("%s%s", options->symfs ?: "", path);
	CLEANUP(close_descriptor) const int fd = open(on_disk, O_RDONLY);
	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	const struct origin origin = { .hostname = "test" };
	const struct dso dso = {
		.id = 1, .kind = DSO_FILE, .name = basename(path), .path = path, .origin = &origin
	};
	VECTOR(struct source_query) queries = {};
	u64_vector addresses = {};
	struct binaries *binaries;

	if (!elf || binaries_create(options, &binaries))
		errx(2, "cannot read '%s'", path);
	for (char line[64]; fgets(line, sizeof(line), stdin);) {
		const u64 address = strtoull(line, NULL, 16);

		vector_push(&addresses, address);
		vector_push(&queries, (struct source_query){
					      .dso = &dso, .address = file_offset(elf, address) });
	}

	struct sources *sources = sources_create(binaries, options);
	const struct dso *lacking;
	const char *name;

	sources_look_up(sources, queries.items, queries.count, detail, workers);
	for (size_t i = 0; i < queries.count; i++)
		print_chain(addresses.items[i], queries.items[i].answer);
	if (sources_missing_file(sources, &lacking, &name))
		warnx("%s lacks %s", lacking->name, name);

	sources_destroy(sources);
	binaries_destroy(binaries);
	vector_deinit(&queries);
	vector_deinit(&addresses);
	elf_end(elf);
}

int main(int argc, char **argv)
{
	struct symbol_options options = { .demangle = true };
	enum source_detail detail = SOURCE_INLINES | SOURCE_LINES;
	unsigned workers = workers_available();

	for (int option; (option = getopt(argc, argv, "ILmj:s:")) != -1;) {
		if (option == 'I')
			detail &= ~SOURCE_INLINES;
		else if (option == 'L')
			detail &= ~SOURCE_LINES;
		else if (option == 'm')
			options.demangle = false;
		else if (option == 'j')
			workers = strtoul(optarg, NULL, 10);
		else if (option == 's')
			options.symfs = optarg;
		else
			return 2;
	}
	if (optind != argc - 1)
		errx(2, "expected one file");
	elf_version(EV_CURRENT);
	look_up(argv[optind], &options, detail, workers);
	return 0;
}
