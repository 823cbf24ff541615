/* SPDX-License-Identifier: MIT */
/* Counters that cannot be counted, beside those that can. */
#include "counting.h"

#include <signal.h>
#include <sys/prctl.h>

SCENARIO(one_call)
{
	errno = EDOM;
	AROUND("a", work += 12; touch_pages(1000));
	assert_int_equal(errno, EDOM);
}

TEST(each_bad_name_has_its_reason_and_the_good_one_counts)
{
	struct profiled run = run_profiled(
		one_call, .env = {"PROF_PAPI=sde:::test::wrok," WORK ",nosuch:::event,peu:::x"});

	assert_counted(run.profile, "a", WORK, 12);
	assert_unavailable(run.profile, "a", "sde:::test::wrok", "no software-defined event");
	assert_unavailable(run.profile, "a", "nosuch:::event", "no component of this name");
	/* The short name of perf_event_uncore. */
	assert_occurs(warnings(run.run), "no component", 1);
	assert_warnings(run.run, 3);
	assert_string_equal(run.run->out, "");
}

TEST(a_misspelt_event_leaves_the_others_of_its_component)
{
	json_t *profile;

	require_event(FAULTS);
	profile = run_profiled(one_call, .env = {"PROF_PAPI=PAPI_TOT_INZ," FAULTS
						 ",perf::PAGE-FALTS,perf::page-faults"})
			  .profile;
	assert_unavailable(profile, "a", "PAPI_TOT_INZ", "knows no event of this name");
	assert_unavailable(profile, "a", "perf::PAGE-FALTS", "knows no event of this name");
	assert_faults(count_of(counters_of(profile, "a"), FAULTS), 1000);
	assert_faults(count_of(counters_of(profile, "a"), "perf::page-faults"), 1000);
}

/* Failed store-conditional instructions, for which PAPI has no event on x86-64 or AArch64. */
TEST(an_unsupported_preset_is_not_called_misspelt)
{
	json_t *profile;

	require_event(FAULTS);
	profile = run_profiled(one_call, .env = {"PROF_PAPI=PAPI_CSR_FAL," FAULTS}).profile;
	assert_unavailable(profile, "a", "PAPI_CSR_FAL", "does not support it");
	assert_faults(count_of(counters_of(profile, "a"), FAULTS), 1000);
}

TEST(a_disabled_component_leaves_the_others)
{
	json_t *profile = run_profiled(one_call, .env = {"LIBPFM_FORCE_PMU=nosuch",
							 "PROF_PAPI=PAPI_TOT_INS," FAULTS "," WORK})
				  .profile;

	assert_unavailable(profile, "a", "PAPI_TOT_INS", "perf_event component is disabled: ");
	assert_unavailable(profile, "a", FAULTS, "perf_event component is disabled: ");
	assert_counted(profile, "a", WORK, 12);
}

#define IN_KERNEL "perf::CONTEXT-SWITCHES:u=1:k=1"

SCENARIO(as_a_plain_user)
{
	int64_t value = 1;

	if (geteuid() == 0) {
		assert_int_equal(setuid(65534), 0);
		prctl(PR_SET_DUMPABLE, 1);
	}
	AROUND("a", touch_pages(1000));
	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, prof_event("a"), IN_KERNEL, &value),
			 -ENODATA);
	assert_int_equal(value, 0);
	assert_faults(counted("a", FAULTS), 1000);
}

TEST(a_forbidden_event_names_the_setting_that_forbids_it)
{
	const struct run *run;

	require_event(FAULTS);
	if (strcmp(run_shell("cat /proc/sys/kernel/perf_event_paranoid")->out, "2\n") != 0) {
		print_message("this kernel does not forbid users only its own events\n");
		skip();
	}
	run = run_scenario(as_a_plain_user,
			   .env = {"PROF_OUTPUT=none", "PROF_PAPI=" IN_KERNEL "," FAULTS});
	assert_contains(warnings(assert_success(run)), "forbidden to count it");
	assert_warnings(run, 1);
}

SCENARIO(floating_point)
{
	static double flops = 1e9, seconds;
	static float steps;
	papi_handle_t library = papi_sde_init("real");

	papi_sde_register_counter(library, "flops", PAPI_SDE_INSTANT, PAPI_SDE_double, &flops);
	papi_sde_register_counter(library, "steps", PAPI_SDE_DELTA, PAPI_SDE_float, &steps);
	papi_sde_register_counter(library, "seconds", PAPI_SDE_DELTA, PAPI_SDE_double, &seconds);
	REPEAT (4)
		AROUND("a", flops += 3e12; steps += 2; seconds += 0.25);
}

TEST(a_floating_point_event_counts_while_it_is_whole_and_is_a_problem_if_not)
{
	json_t *profile = run_profiled(floating_point,
				       .env = {"PROF_PAPI=sde:::real::steps,sde:::real::seconds",
					       "PROF_PAPI_FLOPS=sde:::real::flops"})
				  .profile;

	assert_real_equal(real_of(event_row(profile, "main", "a"), "flops"), 12e12);
	assert_counted(profile, "a", "sde:::real::steps", 8);
	assert_unavailable(profile, "a", "sde:::real::seconds", "with a fraction");
}

static volatile bool is_time_up;

static void exit_now(int number)
{
	(void)number;
	exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): programs do */
}

static long long read_until_time_is_up(void *unused)
{
	if (is_time_up)
		(void)raise(SIGALRM);
	return read_work(unused);
}

SCENARIO(interrupted_in_a_read)
{
	papi_sde_register_counter_cb(papi_sde_init("test"), "slow", PAPI_SDE_DELTA,
				     PAPI_SDE_long_long, read_until_time_is_up, NULL);
	(void)signal(SIGALRM, exit_now);
	PROF_START("open");
	AROUND("a", work += 5);
	is_time_up = true;
	PAIR("b");
}

TEST(a_signal_handler_may_exit_while_papi_reads)
{
	json_t *profile = run_profiled(interrupted_in_a_read, .env = {"PROF_PAPI=sde:::test::slow"},
				       .timeout_s = 20)
				  .profile;

	assert_counted(profile, "a", "sde:::test::slow", 5);
}

SCENARIO(registered_late)
{
	static long long late = 500;

	PROF_START("before");
	papi_sde_register_counter(papi_sde_init("test"), "late", PAPI_SDE_RO | PAPI_SDE_DELTA,
				  PAPI_SDE_long_long, &late);
	AROUND("after", late += 8);
	PROF_STOP("before");
}

TEST(a_software_defined_event_counts_once_it_is_registered)
{
	json_t *profile =
		run_profiled(registered_late, .env = {"PROF_PAPI=sde:::test::late"}).profile;

	assert_unavailable(profile, "before", "sde:::test::late", "no software-defined event");
	assert_counted(profile, "after", "sde:::test::late", 8);
}

SCENARIO(going_back)
{
	AROUND("sometimes", work += 100);
	AROUND("sometimes", work -= 30);
	AROUND("sometimes", work += 5);
	AROUND("always", work -= 1000);
}

TEST(a_counter_that_goes_back_is_flagged_and_never_negative)
{
	json_t *profile = run_profiled(going_back, .env = {"PROF_PAPI=" WORK}).profile;
	json_t *row = event_row(profile, "main", "sometimes");

	assert_counted(profile, "sometimes", WORK, 105);
	assert_int_equal(count_of(member(row, "counter_calls"), WORK), 2);
	assert_true(has_flag(row, "estimated"));
	assert_true(json_is_null(member(counters_of(profile, "always"), WORK)));
	assert_problems(profile, "counter_backwards:" WORK "=2");
}
