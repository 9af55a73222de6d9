#include "base/hash.h"
#include "symbols/names/aliases.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static u64 next_random(u64 *state)
{
	return *state = hash_mix(*state, 1);
}

static const struct symbol *last_that_contains(const struct symtab *symtab, u64 address)
{
	const struct symbol *found = NULL;

	vector_for_each(symbol, &symtab->symbols) {
		if (symbol->start <= address && address < symbol->end)
			found = symbol;
	}
	return found;
}

static void check_around(const struct symtab *symtab, u64 edge)
{
	for (int step = -1; step <= 1; step++)
		assert_ptr_equal(symtab_find(symtab, edge + step),
				 last_that_contains(symtab, edge + step));
}

static void the_last_symbol_that_contains_an_address_has_it(UNUSED void **state)
{
	u64 random = 1;

	for (int round = 0; round < 1000; round++) {
		const u64 span = UINT64_MAX >> next_random(&random) % 60;
		const u64 longest = UINT64_MAX >> next_random(&random) % 62;
		struct symtab symtab = { 0 };

		for (u64 count = next_random(&random) % 80; count; count--) {
			const u64 start = next_random(&random) & span;

			symtab_add(&symtab, start, start + (next_random(&random) & longest & span),
				   "", STT_FUNC);
		}
		if (round % 2)
			symtab_sort(&symtab);
		symtab_index(&symtab);
		check_around(&symtab, 0);
		vector_for_each(symbol, &symtab.symbols) {
			check_around(&symtab, symbol->start);
			check_around(&symtab, symbol->end);
		}
		symtab_deinit(&symtab);
	}
}

struct alias {
	const char *name;
	u8 type, binding;
};

static void assert_second_wins(struct alias loser, struct alias winner)
{
	for (size_t first = 0; first < 2; first++) {
		struct symtab symtab = { .demangle = true };

		for (size_t i = 0; i < 2; i++) {
			const struct alias *alias = i == first ? &loser : &winner;

			symtab_add(&symtab, 16, 32, alias->name, alias->type);
			vector_last(&symtab.symbols).binding = alias->binding;
		}
		symtab_add(&symtab, 32, 48, "next", STT_FUNC);
		symtab_settle_elf(&symtab);
		symtab_index(&symtab);
		assert_string_equal(symtab_raw_name(&symtab, symtab_find(&symtab, 31)),
				    winner.name);
		assert_string_equal(symtab_name(&symtab, symtab_find(&symtab, 32)), "next");
		symtab_deinit(&symtab);
	}
}

static struct alias global(const char *name)
{
	return (struct alias){ name, STT_FUNC, STB_GLOBAL };
}

static void aliases_are_chosen_as_perf_does(UNUSED void **state)
{
	const struct alias local = { "local", STT_FUNC, STB_LOCAL };
	const struct alias weak = { "weak_one", STT_FUNC, STB_WEAK };

	assert_second_wins((struct alias){ "long_label", STT_NOTYPE, STB_GLOBAL }, weak);
	assert_second_wins(weak, local);
	assert_second_wins(local, global("__g"));
	assert_second_wins(global("__libc_malloc"), global("malloc"));
	assert_second_wins(global("short"), global("longer"));
	assert_second_wins(global("SyS_read"), global("sys_read"));
	assert_second_wins(global("plain"), global("_ZN2ns3barEi"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_last_symbol_that_contains_an_address_has_it),
		cmocka_unit_test(aliases_are_chosen_as_perf_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
