#include "output/inspect/number_runs.h"

#define ANY_CPU (-1)

enum cpu_map_encoding {
	CPU_MAP_LIST,
	CPU_MAP_MASK,
	CPU_MAP_RANGE,
};

struct runs {
	struct text *out;
	bool open;
	s64 first, last;
};

static void close_run(const struct runs *runs)
{
	if (runs->open)
		text_printf(runs->out, "%" PRId64, runs->first);
	if (runs->open && runs->last != runs->first)
		text_printf(runs->out, "-%" PRId64, runs->last);
}

static void add_number(struct runs *runs, s64 number)
{
	if (!runs->open || number != runs->last + 1) {
		close_run(runs);
		text_add(runs->out, runs->open ? "," : "");
		runs->first = number;
	}
	runs->open = true;
	runs->last = number;
}

void text_add_bit_runs(struct text *out, struct cursor *words, u64 count, size_t word_size)
{
	struct runs runs = { .out = out };

	for (u64 i = 0; i < count && !words->failed; i++) {
		u64 word = word_size == sizeof(u64) ? cursor_u64(words) : cursor_u32(words);

		for (; word; word &= word - 1)
			add_number(&runs, (s64)(i * word_size * 8 + __builtin_ctzll(word)));
	}
	close_run(&runs);
}

static void add_list(struct runs *runs, struct cursor *map)
{
	for (u16 left = cursor_u16(map); left && !map->failed; left--) {
		const u16 cpu = cursor_u16(map);

		add_number(runs, cpu == UINT16_MAX ? ANY_CPU : cpu);
	}
}

static void add_mask(struct text *out, struct cursor *map)
{
	const u16 count = cursor_u16(map);
	const u16 word_size = cursor_u16(map);

	map->failed |= word_size != sizeof(u32) && word_size != sizeof(u64);
	if (word_size == sizeof(u64))
		cursor_u32(map); /* padding */
	text_add_bit_runs(out, map, count, word_size);
}

static void add_range(struct runs *runs, struct cursor *map)
{
	if (cursor_u8(map))
		add_number(runs, ANY_CPU);
	cursor_u8(map); /* padding */

	const u16 first = cursor_u16(map), last = cursor_u16(map);
	map->failed |= last < first;
	for (u32 cpu = first; cpu <= last; cpu++)
		add_number(runs, cpu);
}

void text_add_cpu_map(struct text *out, struct cursor *map)
{
	struct runs runs = { .out = out };

	switch (cursor_u16(map)) {
	case CPU_MAP_LIST:
		add_list(&runs, map);
		break;
	case CPU_MAP_MASK:
		add_mask(out, map);
		break;
	case CPU_MAP_RANGE:
		add_range(&runs, map);
		break;
	default:
		map->failed = true;
	}
	close_run(&runs);
}
