/* SPDX-License-Identifier: MIT */
/* How much memory prof takes, and what it does when there is none. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <sys/resource.h>

static void one_of_everything(int i)
{
	char name[16];

	snprintf(name, sizeof name, "name %d", i % 10);
	IN_STAGE(name, AROUND("outer", AROUND(name, PROF_FLOPS(i); PAIR("outer"))));
	PROF_ATTR_BEGIN("key", name);
	PROF_ATTR_END("key");
}

ISOLATED_TEST(memory_does_not_grow_with_calls)
{
	long before = 0;

	for (int i = 0; i < 300000; i++) {
		if (i == 10000)
			before = resident_kib();
		one_of_everything(i);
	}
	assert_no_growth_since(before);
	assert_calls("outer", 300000);
}

ISOLATED_TEST(replacing_metadata_takes_no_more_memory)
{
	long before = resident_kib();
	char value[32];

	for (int i = 0; i < 300000; i++) {
		if (i == 1000)
			before = resident_kib();
		snprintf(value, sizeof value, "step %d", i);
		assert_int_equal(prof_set_metadata("progress", value), 0);
	}
	assert_no_growth_since(before);
	assert_string_equal(metadata_of(profile_now(), "progress"), "step 299999");
}

/* A sanitizer holds on to freed memory, and reserves far more address space than any cap. */
#if !SANITIZED
static void control_and_query(int i)
{
	struct prof_hooks hooks = {.size = sizeof hooks};
	uint64_t id;

	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	one_of_everything(i);
	assert_int_equal(prof_unsubscribe(id), 0);
	assert_int_equal(prof_switch_events("name 1", i % 2), 0);
	assert_int_equal(prof_set_metadata("iteration", i % 2 ? "odd" : "even"), 0);
	assert_int_equal(prof_zero_flops(prof_event("outer")), 0);
	assert_calls("outer", 1);
	assert_int_equal(prof_reset(), 0);
}

ISOLATED_TEST(memory_does_not_grow_with_queries_switches_or_resets)
{
	long before = 0;

	for (int i = 0; i < 30000; i++) {
		if (i == 1000)
			before = resident_kib();
		control_and_query(i);
	}
	assert_no_growth_since(before);
}

static void record_names(int count)
{
	char name[32];

	for (int i = 0; i < count; i++) {
		snprintf(name, sizeof name, "distinct-%d", i);
		AROUND(name, PROF_FLOPS(1));
	}
}

SCENARIO(a_million_names)
{
	record_names(1000000);
}

TEST(a_million_names_fit_in_a_gibibyte_and_a_half_and_the_text_stays_short)
{
	const struct run *run =
		run_scenario(a_million_names, .env = {"PROF_OUTPUT=run.json,run.txt"});

	assert_in_range(assert_quiet(run)->peak_kib, 1, 1536 * 1024);
	assert_in_range(occurrences(read_file("run.txt"), "\n"), 1, 200);
	/* Too large to load. Each name has a line among the events and one in the tree. */
	assert_string_equal(run_shell("grep -cF '\"distinct-' run.json")->out, "2000000\n");
}

static void cap_memory(long spare_kib)
{
	struct rlimit limit;

	assert_return_code(getrlimit(RLIMIT_AS, &limit), errno);
	limit.rlim_cur =
		spare_kib < 0 ? limit.rlim_max : (rlim_t)(address_space_kib() + spare_kib) * 1024;
	assert_return_code(setrlimit(RLIMIT_AS, &limit), errno);
}

enum {
	NO_CAP = -1,
	NAMES = 100000
};

static void known_calls(void)
{
	REPEAT (WARM)
		PAIR("known");
}

static int add_calls(const char *stage, const char *name, const struct prof_perf_info *info,
		     void *sum)
{
	(void)stage, (void)name;
	*(uint64_t *)sum += info->calls;
	return 0;
}

SCENARIO(run_out_and_recover)
{
	uint64_t calls = 0;

	known_calls();
	cap_memory(strtol(scenario_argv[1], NULL, 10));
	errno = EXDEV;
	record_names(NAMES);
	known_calls();
	assert_int_equal(errno, EXDEV);
	cap_memory(NO_CAP);
	PAIR("after");

	assert_calls("known", 2 * WARM);
	assert_calls("after", 1);
	assert_real_equal(run_info().flops, NAMES);
	assert_int_equal(prof_walk(add_calls, &calls), 0);
	assert_true(calls < NAMES);
}

TEST(out_of_memory_prof_drops_new_events_says_so_and_recovers)
{
	static const char *const spare_kib[] = {"0", "700", "3000"};

	skip_if(emulator(), "qemu ignores a cap on memory");
	for (size_t i = 0; i < LENGTH(spare_kib); i++) {
		struct profiled result = run_profiled(run_out_and_recover, .args = {spare_kib[i]});

		assert_contains(warnings(result.run), "memory");
		assert_non_null(find_problem(result.profile, "out_of_memory", NULL));
		assert_null(find_problem(result.profile, "stray_stop", NULL));
	}
}

SCENARIO(run_out_for_good)
{
	int result;

	cap_memory(strtol(scenario_argv[1], NULL, 10));
	record_names(NAMES);
	for (int i = 0; i < 1000; i++)
		one_of_everything(i);
	/* If it could not even start, prof is off. */
	result = prof_report("now.json");
	assert_true(result == 0 || result == -ENOMEM || result == -ENOTSUP);
	exit(7);
}

TEST(with_no_memory_from_start_to_exit_the_program_ends_as_it_would)
{
	static const char *const spare_kib[] = {"0", "100", "300", "1000", "3000", "10000"};

	skip_if(emulator(), "qemu ignores a cap on memory");
	for (size_t i = 0; i < LENGTH(spare_kib); i++) {
		const struct run *run = run_scenario(run_out_for_good, .args = {spare_kib[i]},
						     .env = {"PROF_OUTPUT=run.json"});

		assert_contains(warnings(assert_status(run, 7)), "memory");
		if (file_exists("run.json"))
			assert_non_null(
				find_problem(load_profile("run.json"), "out_of_memory", NULL));
	}
}
#endif
