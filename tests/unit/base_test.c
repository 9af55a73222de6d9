/* The base library, against the C library where that can do the same. */
#include "base/escape.h"
#include "base/file.h"
#include "base/int_map.h"
#include "base/sort.h"
#include "base/text_lines.h"

#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static u64 random_bits(unsigned *seed)
{
	return (u64)rand_r(seed) << 42 ^ (u64)rand_r(seed) << 21 ^ rand_r(seed);
}

static void numbers_are_written_as_printf_writes_them(void **state UNUSED)
{
	CLEANUP(text_deinit) struct text ours = { 0 }, expected = { 0 };
	unsigned seed = 1;

	for (unsigned i = 0; i < 50000; i++) {
		const u64 value = random_bits(&seed) >> rand_r(&seed) % 64;
		/* Eighths fall exactly between two hundredths. */
		const double share =
			i % 2 ? i / 8.0 : 100.0 * (i % 977) / (1 + rand_r(&seed) % 4000);

		ours.count = expected.count = 0;
		text_add_decimal(&ours, value, i % 5 + 1);
		text_add_hex(&ours, value, i % 20 + 1);
		text_add_hundredths(&ours, share);
		text_printf(&expected, "%.*" PRIu64 "%.*" PRIx64 "%.2f", (int)(i % 5 + 1), value,
			    (int)(i % 20 + 1), value, share);
		assert_string_equal(text_string(&ours), text_string(&expected));
	}
}

static void names_are_escaped(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "a plain name, longer than a word~", "a plain name, longer than a word~" },
		{ "na\xc3\xafve \xe6\x97\xa5\xf0\x9f\x94\xa5",
		  "na\xc3\xafve \xe6\x97\xa5\xf0\x9f\x94\xa5" },
		{ "1234567\033[2J\n\t\x7f", "1234567\\x1b[2J\\x0a\\x09\\x7f" },
		{ "half \xe6\x97", "half \\xe6\\x97" },
		{ "\xc2\x9b\xc0\xaf\xed\xa0\x80\xff", "\\xc2\\x9b\\xc0\\xaf\\xed\\xa0\\x80\\xff" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CLEANUP(text_deinit) struct text text = { 0 };

		text_add_escaped(&text, cases[i][0]);
		assert_string_equal(text_string(&text), cases[i][1]);
		assert_int_equal(escaped_length(cases[i][0]), strlen(cases[i][1]));
	}
}

static void a_cut_leaves_no_half_character(void **state UNUSED)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	text_add_fitted(&text, "ab\xe6\x97\xa5", 4);
	assert_string_equal(text_string(&text), "ab");
}

static int by_key_then_id(const void *left, const void *right)
{
	const struct sort_item *a = left, *b = right;

	return COMPARE(a->key, b->key) ?: COMPARE(a->id, b->id);
}

static void the_radix_sort_is_stable(void **state UNUSED)
{
	enum {
		LARGEST = 3000
	};
	static struct sort_item ours[LARGEST], expected[LARGEST];
	unsigned seed = 2;

	for (u32 count = 0; count < LARGEST; count = count * 5 / 4 + 1) {
		const u64 varying = random_bits(&seed) & random_bits(&seed) << count % 60;

		for (u32 i = 0; i < count; i++)
			ours[i] = expected[i] =
				(struct sort_item){ random_bits(&seed) & varying, i };
		radix_sort(ours, count);
		qsort(expected, count, sizeof(*expected), by_key_then_id);
		for (u32 i = 0; i < count; i++)
			assert_int_equal(ours[i].id, expected[i].id);
	}
}

static void texts_sort_by_their_bytes(void **state UNUSED)
{
	enum {
		COUNT = 2000
	};
	static struct sort_item items[COUNT];
	static char bytes[COUNT][20];
	static struct pool_entry texts[COUNT];
	unsigned seed = 3;

	for (u32 i = 0; i < COUNT; i++) {
		texts[i] = (struct pool_entry){ bytes[i], random_bits(&seed) % sizeof(bytes[i]) };
		for (size_t at = 0; at < texts[i].length; at++)
			bytes[i][at] = random_bits(&seed) % 8 ? 0 : '\xff';
		items[i].id = i;
	}
	sort_by_text(items, COUNT, texts);
	for (u32 i = 1; i < COUNT; i++) {
		const struct pool_entry a = texts[items[i - 1].id], b = texts[items[i].id];
		const int order = memcmp(a.bytes, b.bytes, MIN(a.length, b.length))
					  ?: COMPARE(a.length, b.length);

		assert_true(order <= 0);
		assert_int_equal(order < 0, items[i - 1].key < items[i].key);
	}
}

static void a_map_keeps_its_values_as_it_grows(void **state UNUSED)
{
	struct int_map map = { 0 };

	for (u64 i = 0; i < 300000; i++)
		*int_map_at(&map, i % 100000 << 32, 0) += i;
	for (u64 i = 0; i < 100000; i++)
		assert_int_equal(*int_map_find(&map, i << 32), 3 * i + 300000);
	assert_null(int_map_find(&map, 1));
	int_map_deinit(&map);
}

static void lines_are_the_same_however_they_were_saved(void **state UNUSED)
{
	static const char *const saved[] = { "a\nb c\n", "a\r\nb c", "a\rb c\r",
					     "\xef\xbb\xbf a \n\tb c\n" };

	for (size_t i = 0; i < ARRAY_SIZE(saved); i++) {
		CLEANUP(text_deinit) struct text contents = { 0 };

		text_add(&contents, saved[i]);
		struct lines lines = lines_of(&contents);
		assert_string_equal(lines_next(&lines), "a");
		assert_string_equal(lines_next(&lines), "b c");
		assert_null(lines_next(&lines));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_written_as_printf_writes_them),
		cmocka_unit_test(names_are_escaped),
		cmocka_unit_test(a_cut_leaves_no_half_character),
		cmocka_unit_test(the_radix_sort_is_stable),
		cmocka_unit_test(texts_sort_by_their_bytes),
		cmocka_unit_test(a_map_keeps_its_values_as_it_grows),
		cmocka_unit_test(lines_are_the_same_however_they_were_saved),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
