/* SPDX-License-Identifier: MIT */
/* Keys and values that describe the run. */
#include "support/process.h"
#include "support/record.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

SCENARIO(work)
{
	PAIR("work");
}

TEST(the_command_host_and_process_are_gathered)
{
	struct profiled result = run_profiled(work, .args = {"-n", "64"});
	char host[256];

	assert_return_code(gethostname(host, sizeof host), errno);
	assert_string_equal(metadata_of(result.profile, "host"), host);
	assert_string_equal(metadata_of(result.profile, "command"), "test_metadata -n 64");
	assert_string_equal(metadata_of(result.profile, "pid"), format("%d", result.run->pid));
	assert_string_equal(metadata_of(result.profile, "prof_version"), PROF_VERSION);
	assert_string_not_equal(metadata_of(result.profile, "cpu"), "");
}

TEST(the_date_is_in_utc_whatever_the_time_zone)
{
	time_t before = time(NULL);
	json_t *profile = run_profiled(work, .env = {"TZ=EAST-9"}).profile;
	struct tm date = {0};
	const char *rest = strptime(metadata_of(profile, "date"), "%Y-%m-%dT%H:%M:%SZ", &date);

	assert_true(rest && !*rest);
	assert_in_range(timegm(&date), before, time(NULL) + 1);
}

TEST(the_clock_is_named)
{
	assert_contains(" tsc cntvct CLOCK_MONOTONIC ",
			format(" %s ", metadata_of(run_profiled(work).profile, "clock")));
	assert_string_equal(
		metadata_of(run_profiled(work, .env = {"PROF_CLOCK=monotonic"}).profile, "clock"),
		"CLOCK_MONOTONIC");
	assert_contains(run_scenario(work, .env = {"PROF_CLOCK=monotonic"})->err,
			"CLOCK_MONOTONIC");
}

static void keep_to_one_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET((size_t)sched_getcpu(), &cpus);
	assert_int_equal(sched_setaffinity(0, sizeof cpus, &cpus), 0);
}

SCENARIO(runs_on_one_cpu)
{
	keep_to_one_cpu();
	assert_int_equal(prof_set_metadata("SLURM_JOB_ID", "mine"), 0);
	PROF_START("work");
	PROF_STOP("work");
}

TEST(a_profile_records_the_thread_cap_and_only_the_listed_variables)
{
	json_t *profile;

	assert_quiet(
		run_scenario(runs_on_one_cpu, .env = {"PROF_OUTPUT=a.json", "OMP_NUM_THREADS=3",
						      "OMP_PROC_BIND=false", "SLURM_JOB_ID=17",
						      "SLURM_JWT=secret"}));
	profile = load_profile("a.json");
	assert_string_equal(metadata_of(profile, "thread_cap"), "1");
	assert_string_equal(metadata_of(profile, "OMP_NUM_THREADS"), "3");
	assert_string_equal(metadata_of(profile, "SLURM_JOB_ID"), "mine");
	assert_lacks(read_file("a.json"), "secret");
	assert_quiet(
		run_scenario(runs_on_one_cpu, .env = {"PROF_OUTPUT=a.json", "OMP_PROC_BIND=true"}));
	assert_lacks(read_file("a.json"), "thread_cap");
}

static void compute_for_a_while(void)
{
	struct timespec used = {0};

	while (used.tv_nsec < 250000000)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
}

SCENARIO(three_threads_on_one_processor)
{
	pthread_t rivals[2];

	keep_to_one_cpu();
	for (size_t i = 0; i < LENGTH(rivals); i++)
		rivals[i] = start_thread(compute_for_a_while);
	AROUND("work", compute_for_a_while());
	for (size_t i = 0; i < LENGTH(rivals); i++)
		join_thread(rivals[i]);
}

TEST(a_run_that_is_short_of_processors_says_so)
{
	const char *share;

	assert_success(run_scenario(three_threads_on_one_processor,
				    .env = {"PROF_OUTPUT=run.json,run.txt"}));
	share = metadata_of(load_profile("run.json"), "processor_wait");
	assert_in_range(strtol(share, NULL, 10), 50, 99);
	assert_contains(read_file("run.txt"),
			format("Short of processors: a main thread waited for one %s of", share));
	assert_null(strstr(run_scenario(work)->err, "Short of processors"));
}

ISOLATED_TEST(a_value_is_copied_and_replaces_an_earlier_or_gathered_one)
{
	char value[] = "\"fine\"\n";
	json_t *profile;

	assert_int_equal(prof_set_metadata("host", "anonymous"), 0);
	assert_int_equal(prof_set_metadata("mesh", "coarse"), 0);
	work();
	assert_int_equal(prof_set_metadata("mesh", value), 0);
	assert_int_equal(prof_set_metadata("command", ""), 0);
	value[0] = '\0';
	profile = profile_now();
	assert_string_equal(metadata_of(profile, "mesh"), "\"fine\"\n");
	assert_string_equal(metadata_of(profile, "host"), "anonymous");
	assert_string_equal(metadata_of(profile, "command"), "");
}

SCENARIO(describe_with_null)
{
	assert_int_equal(prof_set_metadata("mesh", "fine"), 0);
	assert_int_equal(prof_set_metadata("mesh", NULL), -EINVAL);
	assert_int_equal(prof_set_metadata(NULL, "coarse"), -EINVAL);
	work();
}

TEST(a_null_key_or_value_changes_nothing)
{
	assert_string_equal(metadata_of(run_profiled(describe_with_null).profile, "mesh"), "fine");
}

SCENARIO(describe_after_finalize)
{
	work();
	prof_finalize();
	prof_set_metadata("converged", "yes");
}

TEST(a_value_set_after_finalize_reaches_the_file)
{
	assert_string_equal(metadata_of(run_profiled(describe_after_finalize).profile, "converged"),
			    "yes");
}
