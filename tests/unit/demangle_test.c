#include "symbols/names/demangle.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void check_style(const char *name, enum demangle_style style, const char *expected)
{
	CLEANUP(text_deinit) struct text out = { 0 };

	assert_int_equal(demangle(&out, name, style), *expected != '\0');
	assert_string_equal(text_string(&out), expected);
}

static void check(const char *name, const char *full, const char *bare)
{
	check_style(name, DEMANGLE_FULL, full);
	check_style(name, DEMANGLE_BARE, bare ?: full);
}

static void cxx(UNUSED void **state)
{
	check("_ZN2ns3barEi", "ns::bar(int)", "ns::bar");
	check("_ZN2ns3fooIiEEvT_", "void ns::foo<int>(int)", "ns::foo<int>");
	check("_ZNK2ns1A3getEv.cold", "ns::A::get() const [clone .cold]", "ns::A::get");
	check("_ZdlPv@plt", "operator delete(void*)@plt", "operator delete@plt");
	check("_ZNSs4sizeEv", "std::string::size()", "std::string::size");
}

static void rust(UNUSED void **state)
{
	check("_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE",
	      "core::ptr::drop_in_place<u8>", NULL);
	check("_ZN1a4b..c17h0123456789abcdefE.llvm.123", "a::b::c", NULL);
	check("_ZN1a4b..c17h0123456789abcdefE.cold", "a::b::c.cold", "a::b::c");
	check("_RNvCs1234_7mycrate3foo", "mycrate::foo", NULL);
	check("_RNvCs1234_7mycrate3foo.llvm.9", "mycrate::foo", NULL);
	check("_RNvC1a1f.llvm.9.cold", "a::f.llvm.9.cold", "a::f");
	check("_RINvC1a1fKo80000000000000001_E", "a::f::<0x80000000000000001>", NULL);
}

static void ocaml_and_java(UNUSED void **state)
{
	check("camlList__map_123", "List.map_123", NULL);
	check("camlStdlib__$5e_139", "Stdlib.^_139", NULL);
	check("Ljava/lang/String;charAt(I)C", "java.lang.String.charAt(int)",
	      "java.lang.String.charAt");
	check("La/B;f([[JLa/C;Z)V", "a.B.f(long[][], a.C, boolean)", "a.B.f");
}

static void other_names_stay(UNUSED void **state)
{
	static const char *const names[] = {
		"",
		"i",
		"f",
		"main",
		"caml_alloc",
		"_Z",
		"_R",
		"_D3foo3barFZv",
		"_GLOBAL__sub_I_main",
		"free@plt",
		"LazyCompile:*f (a.js)",
		"La;f(",
		"L",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		check(names[i], "", NULL);
}

/* Each parameter is a pair of the one before it, so the text doubles 36 times. */
static void a_name_that_explodes_stays(UNUSED void **state)
{
	static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	CLEANUP(text_deinit) struct text name = { 0 };

	text_add(&name, "_Z1f1AIiiE");
	for (const char *digit = digits; *digit; digit++)
		text_printf(&name, "S_IS%c_S%c_E", *digit, *digit);
	check(text_string(&name), "", "f");
	check("_RINvC1a1fFGzzzzzzzz_EuE", "", NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cxx),
		cmocka_unit_test(rust),
		cmocka_unit_test(ocaml_and_java),
		cmocka_unit_test(other_names_stay),
		cmocka_unit_test(a_name_that_explodes_stays),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
