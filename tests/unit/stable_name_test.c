#include "symbols/names/stable_name.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void check(const char *name, const char *expected)
{
	CLEANUP(text_deinit) struct text once = { 0 }, twice = { 0 };

	text_add_stable_name(&once, name);
	assert_string_equal(text_string(&once), expected);
	text_add_stable_name(&twice, expected);
	assert_string_equal(text_string(&twice), expected);
}

static void what_a_rebuild_changes_goes(UNUSED void **state)
{
	check("parse.isra.0.constprop.12.cold", "parse");
	check("helper.__uniq.1234567.llvm.89AB01", "helper");
	check("f.lto_priv.0 (inlined)", "f");
	check("ns::f<int>(int) [clone .part.0] [clone .cold]", "ns::f<int>(int)");
	check("core::fmt::write::h0123456789abcdef", "core::fmt::write");
	check("_ZN4core3fmt5write17h0123456789abcdefE", "_ZN4core3fmt5writeE");
	check("<std[e28293b1aa0f68bd]::io::Stdout>::lock", "<std::io::Stdout>::lock");
	check("JS:*parse /tmp/my base/app.js:12:3", "JS:parse app.js");
	check("JS:~get size file:///src/app.mjs:1:1", "JS:get size app.mjs");
	check("JS:^ node:internal/util:598:30", "JS: node:internal/util");
	check("Script::run() [clone .cold]", "Script::run()");
	check("py::Tree.walk:/tmp/base/tree.py", "py::Tree.walk:tree.py");
	check("void a.B$$Lambda$110/0x00007fece010eb18.run()", "void a.B$$Lambda.run()");
	check("void a.B$$Lambda/0x00007fece010eb18.run()", "void a.B$$Lambda.run()");
	check("JS:*GET /users /srv/routes.js:3:9", "JS:GET /users routes.js");
	check("py::work:base/w.py", "py::work:w.py");
	check("py::Tree::walk(int) [clone .isra.0]", "py::Tree::walk(int)");
	check("run<hot()::{lambda()#12}>", "run<hot()::{lambda()}>");
	check("hot()::$_10::operator()() const", "hot()::$_::operator()() const");
	check("app::run::{closure#0}", "app::run::{closure}");
	check("example.com/app.(*T).Run.func21", "example.com/app.(*T).Run.func");
	check("void A.lambda$main$10(int)", "void A.lambda$main(int)");
	check("LambdaForm$MH/0x00007fe9c0001800.invoke", "LambdaForm$MH.invoke");
	check("0x0000000000001900", STABLE_UNNAMED);
	check("0000000000000000", STABLE_UNNAMED);
	check("[libfoo.so.1]", STABLE_UNNAMED);
	check("libfoo.so.1+0x1f00", STABLE_UNNAMED);
}

static void other_names_stay(UNUSED void **state)
{
	static const char *const names[] = {
		"",
		"main.part",
		"main.coldStart",
		"main.func1",
		"example.com/app.func2",
		"py::Obj::operator/(int)",
		"A.access$100(int)",
		".cold",
		"sha256",
		"h::heading",
		"operator[](int)",
		"f(int [16])",
		"f[abi:cxx11]()",
		"-[A init]",
		"memcpy@plt",
		"RegExp:^a /b:1",
		"main.(*T).cold",
		"a.B$1.run()",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		check(names[i], names[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_a_rebuild_changes_goes),
		cmocka_unit_test(other_names_stay),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
