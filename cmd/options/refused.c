#include "option.h"

#define IN_PROCESS "lines and stacks are always worked out in process"

const struct option_group refused_options = {
	.options =
		(const struct option_spec[]){
			REFUSE("gtk", 0, "there is no GTK interface"),
			REFUSE("addr2line", 0, IN_PROCESS),
			REFUSE("addr2line-style", 0, IN_PROCESS),
			REFUSE("unwind-style", 0, IN_PROCESS),
			REFUSE("objdump", 0, "instructions are decoded in process, with Capstone"),

			REFUSE("print-line", 'l',
			       "`annotate --source-only` gives the cost of each line"),
			REFUSE("skip-missing", 0,
			       "annotate always passes over functions without code"),
			REFUSE("stdio2", 0, "annotate has one text layout"),
			REFUSE("data-type", 0, "data types are not annotated"),
			REFUSE("code-with-type", 0, "data types are not annotated"),

			REFUSE("dump-raw-trace", 'D', "only the command `report` has it"),
			REFUSE("tui", 0, "only the command `report` has it"),
			REFUSE("samples", 0,
			       "samples are only counted; `maps-report script` lists them"),

			{ 0 },
		},
};
