/* A file's time of last change cannot be set, so the command-line tests cannot make an old one. */
#include "symbols/search/host.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MINUTE ((time_t)60)
#define ARRIVAL 1700000000

static enum name_gap verdict(const char *hostname, time_t later_than_recording)
{
	const struct origin origin = { .hostname = hostname, .arrived = ARRIVAL };
	const struct dso jit = { .kind = DSO_JIT, .origin = &origin };
	const struct stat map = { .st_ctime = ARRIVAL + later_than_recording };
	const struct host host = { .names.nodename = "here" };

	return host_check_jit_list(&host, &jit, PROCESS_RUNNING, &map);
}

static void a_map_must_arrive_with_another_hosts_recording(UNUSED void **state)
{
	assert_int_equal(verdict("there", -9 * MINUTE), GAP_NONE);
	assert_int_equal(verdict("there", 9 * MINUTE), GAP_NONE);
	assert_int_equal(verdict("there", -11 * MINUTE), GAP_LOCAL_JIT_MAP);
	assert_int_equal(verdict("there", 11 * MINUTE), GAP_LOCAL_JIT_MAP);
	assert_int_equal(verdict("here", -11 * MINUTE), GAP_NONE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_map_must_arrive_with_another_hosts_recording),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
