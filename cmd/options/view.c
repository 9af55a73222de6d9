/* The options that put events side by side, or show the same samples another way. */
#include "option.h"

#include <ctype.h>

static struct error *parse_time_quantum(void *target, const char *text)
{
	static const struct {
		const char *name;
		u64 nanoseconds;
	} units[] = {
		{ "", 1 }, { "ns", 1 }, { "us", 1000 }, { "ms", 1000000 }, { "s", NANOSECONDS }
	};
	char *unit;
	const u64 count = strtoull(text, &unit, 10);

	unit += strspn(unit, " ");
	for (size_t i = 0; isdigit((u8)*text) && count && i < ARRAY_SIZE(units); i++)
		if (string_equal(unit, units[i].name) &&
		    !__builtin_mul_overflow(count, units[i].nanoseconds, (u64 *)target))
			return NULL;
	return error_new("'%s' is not a whole number of s, ms, us or ns, such as 100ms", text);
}

const struct option_group view_options = {
	"Views",
	(const struct option_spec[]){
		{ "group", 0, NULL, "show events side by side (default for recorded groups)",
		  parse_choice, SETTING(group) },
		{ "group-sort-idx", 0, "N", "order a group's rows by its event N, counted from 0",
		  parse_u32, SETTING(sort_member) },
		{ "hierarchy", 'H', NULL, "show a tree, with a level for each key or {KEY,KEY}",
		  parse_bool, SETTING(hierarchy), ROLE_LAYOUT },
		{ "latency", 0, NULL, "order rows by their share of the elapsed time", parse_bool,
		  SETTING(latency) },
		{ "time-quantum", 0, "TIME",
		  "the length of a row of `--sort time` (default: 100ms)", parse_time_quantum,
		  SETTING(time_quantum) },
		{ "ns", 0, NULL, "show times to the nanosecond", parse_bool, SETTING(nanoseconds) },
		{ 0 },
	},
	ROLE_TABLE,
};
