/* SPDX-License-Identifier: MIT */
/* The rows that prof run gives libgomp's regions, and the names of regions on every runtime. */
#include "teams.h"

static uint64_t calls_of_prefix(const json_t *profile, const char *start)
{
	const json_t *rows = member(profile, "events");
	uint64_t sum = 0;

	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!strncmp(text_of(json_array_get(rows, i), "name"), start, strlen(start)))
			sum += count_of(json_array_get(rows, i), "calls");
	return sum;
}

TEST(an_unmodified_program_has_regions_and_their_imbalance)
{
	json_t *profile;

	build("gcc", "-fopenmp -DPROF_DISABLE " TEAM "-o app");
	profile = profile_of(RUN "./app plain");
	assert_int_equal(calls_of_prefix(profile, "omp parallel plain+0x"), 12);
	assert_int_equal(calls_of_prefix(profile, "omp imbalance plain+0x"), 4);
	assert_int_equal(length_of(profile, "events"), 2);
	profile = profile_of(RUN "./app forms");
	assert_int_equal(calls_of_prefix(profile, "omp parallel forms+0x"), 16);
	assert_int_equal(calls_of_prefix(profile, "omp imbalance forms+0x"), 8);
	assert_quiet(run_shell("PROF_ENABLE=0 " RUN "./app forms"));
}

TEST(a_plugins_constructor_may_wait_for_a_thread_that_opens_a_region)
{
	build("gcc",
	      "-fopenmp -fPIC -shared -DPROF_DISABLE -DAWAITED_BY_CONSTRUCTOR " TEAM "-o one.so");
	build("gcc", HOST "-DPROF_DISABLE -o host -ldl");
	assert_int_equal(calls_of_prefix(profile_of("timeout 20 " RUN "./host lazy ./one.so plain"),
					 "omp parallel"),
			 12);
}

TEST(its_tasks_and_its_waits_inside_regions_have_rows_too)
{
	json_t *profile;

	build("gcc", "-fopenmp -DPROF_DISABLE " TEAM "-o app");
	profile = profile_of(RUN "./app late_tasks");
	assert_int_equal(calls_of_prefix(profile, "omp task late_tasks"), 25);
	assert_int_equal(calls_of_prefix(profile, "omp parallel"), 2);
	profile = profile_of(RUN "./app waits");
	assert_int_equal(calls_of_prefix(profile, "omp wait barrier waits"), 2);
	assert_int_equal(calls_of_prefix(profile, "omp wait taskwait waits"), 2);
	assert_int_equal(calls_of_prefix(profile, "omp task waits"), 2);
}

TEST(a_program_that_links_prof_has_them_among_its_own_events)
{
	json_t *profile;

	build("gcc", "-O2 -fopenmp " TEAM "-o app -lprof");
	assert_all_credited(RUN "./app", true);
	profile = profile_of(RUN "./app plain");
	assert_int_equal(calls_of_prefix(profile, "omp parallel"), 12);
	assert_contains(list_tree(profile, "main"), "plain(omp parallel ");
	assert_contains(list_tree(profile, "main"), "(kernel omp imbalance ");
	assert_occurs(list_tree(profile, "main"), "kernel", 1);
}

TEST(plugins_that_are_loaded_one_after_another_have_them)
{
	build("gcc", "-fopenmp -DPROF_DISABLE -fPIC -shared " TEAM "-o one.so && cp one.so two.so");
	build("gcc", "-DPROF_DISABLE " HOST "-o host -ldl");
	assert_int_equal(calls_of_prefix(profile_of(RUN "./host lazy ./one.so ./two.so plain"),
					 "omp parallel plain+0x"),
			 24);
	assert_contains(assert_success(run_shell(RUN "./host now plain"))->err,
			"nothing was recorded");
}

/* The primary thread's share is the longest, so three of four threads wait for the difference. */
HEAVY_TEST(the_imbalance_is_the_mean_wait)
{
	json_t *profile, *region, *imbalance;

	build("gcc", "-g -fopenmp -DPROF_DISABLE " TEAM "-o app");
	profile = profile_of(RUN "./app rate");
	region = event_row(profile, "main", name_at("omp parallel rate", "team.c", "rate"));
	imbalance = event_row(profile, "main", name_at("omp imbalance rate", "team.c", "rate"));
	assert_true(real_of(imbalance, "time_s") > 0);
	assert_true(real_of(imbalance, "time_s") <=
		    real_of(region, "max_thread_s") - (0.04 + 3 * 0.01) / 4 + 1e-4);
	assert_real_equal(real_of(imbalance, "self_s"), 0);
}

static void check_names(const char *compiler, const char *options, const char *command)
{
	static const char *const regions[] = {"a", "b", "first", "second"};
	const char *tree;

	build(compiler, format("-g -O2 -fopenmp " PROGRAMS "names.c -o app %s", options));
	tree = list_tree(profile_of(command), "main");
	assert_occurs(tree, "omp parallel", LENGTH(regions));
	for (size_t i = 0; i < LENGTH(regions); i++)
		assert_occurs(tree, name_at("", "names.c", regions[i]), 2);
}

HEAVY_TEST(each_region_is_named_for_its_own_line)
{
	check_names("gcc", "-lprof", RUN "./app");
	check_names("gcc", "-Wl,-u,ompt_start_tool -lprof -l:libomp.so.5", "./app");
	check_names("gcc", "-DPROF_DISABLE -l:libomp.so.5", RUN "./app");
	check_names("clang", "-lprof", RUN "./app");
}

HEAVY_TEST(no_region_is_named_for_the_code_of_profs_that_calls_a_body)
{
	build("gcc", "-O2 -fopenmp " PROGRAMS "names.c -o app -lprof");
	assert_lacks(list_tree(profile_of(RUN "./app nested"), "main"), "profi_");
	build("clang", "-O2 -fopenmp " PROGRAMS "names.c -o app -lprof");
	assert_contains(list_tree(profile_of(RUN "./app nested"), "main"), " omp parallel)");
}
