/* Maps with history and forks, against a model that paints every address. */
#include "machine/maps.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ADDRESSES 300
#define VERSIONS 3000

/* A mapping is known by its bias, which is never 0. */
struct version {
	const struct maps *maps;
	u16 owner[ADDRESSES];
};

static const struct dso some_dso;

static void add_random(struct arena *arena, struct version *version, u16 tag, unsigned *seed)
{
	const u64 start = rand_r(seed) % ADDRESSES;
	const u64 length = rand_r(seed) % (rand_r(seed) % 16 ? 8 : ADDRESSES);
	const bool is_hole = rand_r(seed) % 10 == 0;
	const struct mapping mapping = {
		.start = start,
		.end = MIN(start + length, ADDRESSES),
		.bias = tag,
		.dso = is_hole ? NULL : &some_dso,
	};

	version->maps = maps_add(arena, version->maps, &mapping);
	for (u64 address = mapping.start; address < mapping.end; address++)
		version->owner[address] = is_hole ? 0 : tag;
}

static void check(const struct version *version)
{
	for (u64 address = 0; address < ADDRESSES; address++) {
		const struct map_range range = maps_find(version->maps, address);

		assert_int_equal(range.mapping ? range.mapping->bias : 0, version->owner[address]);
		assert_true(address >= range.first && address <= range.last);
		for (u64 other = range.first; other <= MIN(range.last, ADDRESSES - 1); other += 7)
			assert_int_equal(version->owner[other], version->owner[address]);
	}
}

/* Each version extends the previous one, or now and then is a fork of any earlier one. */
static void run_history(unsigned seed, unsigned fork_every, bool forks_the_latest)
{
	struct version *versions = xcalloc(VERSIONS, sizeof(*versions));
	struct arena arena = { 0 };

	for (u16 i = 1; i < VERSIONS; i++) {
		const bool forks = rand_r(&seed) % fork_every == 0;
		struct version *parent =
			&versions[forks && !forks_the_latest ? rand_r(&seed) % i : i - 1];

		versions[i] = *parent;
		if (forks)
			versions[i].maps = maps_fork(&arena, &parent->maps, NULL);
		add_random(&arena, &versions[i], i, &seed);
	}
	for (size_t i = 0; i < VERSIONS; i += 1 + rand_r(&seed) % 16)
		check(&versions[i]);
	arena_deinit(&arena);
	free(versions);
}

static void old_versions_stay_as_they_were(void **state UNUSED)
{
	run_history(1, VERSIONS * 100, false);
}

static void forks_do_not_disturb_each_other(void **state UNUSED)
{
	for (unsigned seed = 2; seed < 5; seed++)
		run_history(seed, 40, false);
}

static void a_long_line_of_forks_is_right(void **state UNUSED)
{
	run_history(5, 2, true);
}

static void the_ends_of_the_address_space_can_be_mapped(void **state UNUSED)
{
	struct arena arena = { 0 };
	const struct maps *maps = NULL;

	for (unsigned i = 0; i < 20; i++) {
		maps = maps_add(&arena, maps,
				&(struct mapping){ 0, UINT64_MAX, 1, .dso = &some_dso });
		maps = maps_add(&arena, maps, &(struct mapping){ 10, 20, 2, .dso = &some_dso });
		assert_int_equal(maps_find(maps, 0).mapping->bias, 1);
		assert_int_equal(maps_find(maps, 19).mapping->bias, 2);
		assert_int_equal(maps_find(maps, UINT64_MAX - 1).mapping->bias, 1);
		assert_null(maps_find(maps, UINT64_MAX).mapping);
	}
	arena_deinit(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(old_versions_stay_as_they_were),
		cmocka_unit_test(forks_do_not_disturb_each_other),
		cmocka_unit_test(a_long_line_of_forks_is_right),
		cmocka_unit_test(the_ends_of_the_address_space_can_be_mapped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
