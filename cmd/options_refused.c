#include "option.h"

#define NOT_BUILT "this version does not have it"
#define IN_PROCESS "lines and stacks are always worked out in process, with libdw"
#define FOR_ANNOTATION "it belongs to `maps-report annotate`"

const struct option_spec refused_options[] = {
	REFUSE("gtk", 0, "there is no GTK interface"),
	REFUSE("addr2line", 0, IN_PROCESS),
	REFUSE("addr2line-style", 0, IN_PROCESS),
	REFUSE("unwind-style", 0, IN_PROCESS),
	REFUSE("objdump", 0, "instructions are decoded in process, with Capstone"),

	REFUSE("asm-raw", 0, FOR_ANNOTATION),
	REFUSE("disassembler-style", 'M', FOR_ANNOTATION),
	REFUSE("percent-type", 0, FOR_ANNOTATION),
	REFUSE("prefix", 0, FOR_ANNOTATION),
	REFUSE("prefix-strip", 0, FOR_ANNOTATION),
	REFUSE("source", 0, FOR_ANNOTATION),
	REFUSE("print-line", 0, "`annotate --source-only` gives the cost of each line"),
	REFUSE("skip-missing", 0, "annotate always passes over functions without code"),
	REFUSE("stdio2", 0, "annotate has one text layout"),
	REFUSE("data-type", 0, "data types are not annotated"),
	REFUSE("code-with-type", 0, "data types are not annotated"),

	REFUSE("tui", 0, NOT_BUILT),
	REFUSE("samples", 0, NOT_BUILT),

	REFUSE("branch-history", 0, NOT_BUILT),

	{ 0 },
};
