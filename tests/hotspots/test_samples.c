/* SPDX-License-Identifier: MIT */
/* Where samples go, from either source. */
#include <math.h>

#include "hotspots/spots.h"

/*
 * Timers count the kernel's ticks. A thread that has to share its processor meets a random part of
 * those, 200 or so here, and is allowed four standard deviations.
 */
static void assert_shares(const char *source, const json_t *profile, const char *light,
			  const char *heavy)
{
	static const char *const events[] = {"first", "second"};

	for (size_t i = 0; i < LENGTH(events); i++) {
		const json_t *idle = find_spot(profile, events[i], PROFI_NOT_RUNNING);
		double all_s = sum_in(profile, events[i], "time_s");
		double running_s = all_s - (idle ? real_of(idle, "time_s") : 0);
		double slack = strstr(source, "no_perf") && running_s < 0.95 * all_s ? 0.12 : 0.03;

		assert_near(real_of(spot(profile, events[i], light), "time_s") / running_s, 0.25,
			    slack / 0.25);
		assert_near(real_of(spot(profile, events[i], heavy), "time_s") / running_s, 0.75,
			    slack / 0.75);
		assert_near(all_s, real_of(event_row(profile, "main", events[i]), "self_s"), 1e-6);
		assert_int_equal(count_of(spot(profile, events[i], heavy), "threads"), 2);
		assert_near(real_of(spot(profile, events[i], heavy), "max_thread_s"),
			    real_of(spot(profile, events[i], heavy), "time_s") / 2, 0.35);
	}
}

BOTH_SOURCES(functions_have_their_shares_in_c)
{
	const json_t *profile, *heavy;

	assert_builds("cc" FLAGS SOURCES "shares.c -lprof-core");
	profile = sampled(source, "./a.out");
	assert_shares(source, profile, "light", "heavy");
	heavy = spot(profile, "first", "heavy");
	assert_string_equal(text_of(heavy, "library"), "a.out");
	assert_string_equal(text_of(heavy, "file"), "shares.c");
	assert_int_equal(count_of(heavy, "line"), line_with("shares.c", "BURNER(heavy)"));
}

BOTH_SOURCES(functions_have_their_shares_in_cxx)
{
	require_program("clang++");
	assert_builds("clang++" FLAGS "-x c++ " SOURCES "shares.c -lprof-core");
	assert_shares(source, sampled(source, "./a.out"), "light(double)", "heavy(double)");
}

BOTH_SOURCES(functions_have_their_shares_in_fortran)
{
	const json_t *profile;

	require_program("gfortran");
	write_file("used.c", "#include \"burn.h\"\ndouble thread_ms(void) { return used_ms(); }\n");
	assert_builds("cc -c -I" SOURCES " used.c && gfortran" FLAGS
		      "-fno-inline -fopenmp '" SOURCE_DIR "/lib/fortran/prof.f90' " SOURCES
		      "shares.f90 used.o -lprof-core");
	profile = sampled(source, "./a.out");
	assert_shares(source, profile, "work::light", "work::heavy");
	assert_in_range(count_of(spot(profile, "first", "work::heavy"), "line"),
			line_with("shares.f90", "do step = 1, 100001"),
			line_with("shares.f90", "do step = 1, 100001") + 1);
}

static void assert_each_function_is_in_its_event(const json_t *profile)
{
	static const char *const events[] = {"outer", "inner", NULL};
	static const char *const functions[] = {"before", "inside", "between"};

	for (size_t e = 0; e < LENGTH(events); e++) {
		for (size_t f = 0; f < LENGTH(functions); f++) {
			uint64_t samples = samples_of(profile, events[e], functions[f]);

			assert_in_range(samples, e == f ? 10 : 0, e == f ? 1000 : 0);
		}
	}
}

BOTH_SOURCES(events_of_microseconds_get_their_own_samples)
{
	build_acts("-lprof-core");
	assert_each_function_is_in_its_event(sampled(source, "./acts short_events"));
	assert_each_function_is_in_its_event(
		sampled(source, "PROF_CLOCK=monotonic ./acts short_events"));
}

TEST(they_do_so_beside_a_trace_and_where_the_clock_is_set_ahead)
{
	build_acts("-lprof-core");
	assert_each_function_is_in_its_event(
		sampled("env", "PROF_TRACE=t.json ./acts short_events"));
	if (run_shell("unshare -rT true")->status != 0)
		skip_for_lack_of("time namespaces");
	assert_each_function_is_in_its_event(
		sampled("env", "unshare -rT --monotonic 100 ./acts short_events"));
}

BOTH_SOURCES(time_asleep_or_in_the_kernel_is_a_row_of_its_own)
{
	const json_t *profile;

	build_acts("-lprof-core");
	profile = sampled(source, "./acts idle");
	assert_near(real_of(spot(profile, "sleep", "alpha"), "time_s"), 0.1, 0.3);
	assert_true(real_of(spot(profile, "sleep", PROFI_NOT_RUNNING), "time_s") > 0.28);
	assert_true(real_of(spot(profile, "kernel", PROFI_NOT_RUNNING), "time_s") > 0.16);
	assert_near(sum_in(profile, "sleep", "time_s"),
		    real_of(event_row(profile, "main", "sleep"), "self_s"), 1e-6);
}

BOTH_SOURCES(samples_follow_stages_resets_and_pauses)
{
	const json_t *profile;

	build_acts("-lprof-core");
	profile = sampled(source, "./acts stages");
	assert_string_equal(text_of(spot(profile, NULL, "alpha"), "stage"), "main");
	assert_string_equal(text_of(spot(profile, NULL, "beta"), "stage"), "solve");
	assert_near(real_of(spot(profile, NULL, "beta"), "time_s"), 0.1, 0.3);
	assert_near(real_of(spot(profile, NULL, PROFI_WHILE_PAUSED), "time_s"), 0.1, 0.3);
}

TEST(a_teams_samples_go_to_the_event_around_it)
{
	const json_t *alpha;

	build_acts("-fopenmp -lprof-core");
	alpha = spot(sampled("env", "./acts team"), "region", "alpha");
	assert_int_equal(count_of(alpha, "threads"), 2);
	assert_near(real_of(alpha, "time_s"), 0.3, 0.2);
}

TEST(calls_that_are_recorded_after_the_fact_take_no_samples)
{
	const json_t *profile, *spots;

	build_acts("-fopenmp -lprof-core");
	assert_near(real_of(spot(sampled("env", "./acts span"), NULL, "alpha"), "time_s"), 0.1,
		    0.2);
	profile = profile_of(RUN "./acts team");
	spots = member(profile, "hotspots");
	for (size_t i = 0; i < json_array_size(spots); i++)
		assert_true(real_of(json_array_get(spots, i), "time_s") > 0);
}

BOTH_SOURCES(threads_shorter_than_a_period_count_in_full)
{
	const json_t *beta;

	build_acts("-DPROF_DISABLE");
	beta = spot(profile_of(format("%s" RUN "./acts many_threads", source)), NULL, "beta");
	assert_in_range(1000 * real_of(beta, "time_s"), 550, 1500);
	assert_in_range(count_of(beta, "threads"), 1, 2);
}

/* At this rate the ring is full after a second. */
TEST(a_program_that_never_stops_an_event_loses_no_sample)
{
	const json_t *profile;

	build_acts("-DPROF_DISABLE");
	profile = profile_of(RUN "--prof-hotspots=10000 ./acts work 1600");
	assert_true(samples_of(profile, NULL, "alpha") > 12000);
	assert_null(find_spot(profile, NULL, PROFI_SAMPLES_LOST));
}

BOTH_SOURCES(time_that_could_not_be_sampled_says_so)
{
	build_acts("-DPROF_DISABLE");
	assert_true(
		real_of(spot(profile_of(format("%s" RUN "--prof-hotspots=10000 ./acts blocked 1600",
					       source)),
			     NULL, PROFI_SAMPLES_LOST),
			"time_s") > 0.2);
}

TEST(the_program_can_still_give_its_settings)
{
	const json_t *profile;

	build_acts("-lprof-core");
	profile = profile_of(RUN "./acts settings");
	assert_string_equal(metadata_of(profile, "clock"), "CLOCK_MONOTONIC");
	assert_in_range(samples_of(profile, NULL, "alpha"), 15, 25);
	profile = profile_of("./acts settings");
	assert_in_range(samples_of(profile, "late", "beta"), 40, 60);
	assert_null(find_spot(profile, NULL, "alpha"));
	assert_null(json_object_get(profile_of("./acts idle"), "hotspots"));
}
