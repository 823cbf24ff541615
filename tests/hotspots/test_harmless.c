/* SPDX-License-Identifier: MIT */
/* What a sampled program sees. Its own assertions do most of the checking. */
#include <unistd.h>

#include "hotspots/spots.h"

static json_t *of_plain(const char *source, const char *act)
{
	return profile_of(format("%s" RUN "--prof-hotspots=2000 ./acts %s", source, act));
}

BOTH_SOURCES(no_call_is_interrupted_and_the_program_keeps_its_timer)
{
	build_acts("-DPROF_DISABLE");
	assert_true(samples_of(of_plain(source, "sleeps"), NULL, "alpha") > 10);
	assert_true(samples_of(of_plain(source, "own_timer"), NULL, "alpha") > 50);
}

BOTH_SOURCES(a_program_that_takes_the_signal_never_gets_it)
{
	build_acts("-DPROF_DISABLE");
	assert_near(real_of(spot(of_plain(source, "own_signal"), NULL,
				 strstr(source, "no_perf") ? PROFI_SAMPLES_LOST : "alpha"),
			    "time_s"),
		    0.4, 0.2);
}

BOTH_SOURCES(a_program_that_blocks_signals_finds_none_of_profs_waiting)
{
	build_acts("-DPROF_DISABLE");
	assert_near(real_of(spot(of_plain(source, "masks"), NULL, "alpha"), "time_s"), 0.2, 0.3);
}

TEST(a_filter_that_kills_for_a_perf_event_leads_to_timers)
{
	build_acts("-DPROF_DISABLE");
	assert_builds("cc -DVERDICT=SECCOMP_RET_KILL_PROCESS " SOURCES "no_perf.c -o no_perf");
	assert_true(samples_of(of_plain("./no_perf ", "work 200"), NULL, "alpha") > 10);
}

TEST(a_child_is_not_left_with_a_lock_of_the_loaders)
{
	build_acts("-DPROF_DISABLE");
	assert_quiet(run_shell(RUN "--prof-output=run.json ./acts fork_beside_lookups"));
}

TEST(valgrind_and_gdb_see_the_program_as_it_is)
{
	const struct run *run;

	require_program("valgrind");
	require_program("gdb");
	build_acts("-lprof-core -Wl,-u,prof_init");
	run = assert_success(run_shell("PROF_HOTSPOTS=200 valgrind -q --tool=none ./acts prints"));
	assert_string_equal(run->out, "once");
	run = assert_success(
		run_shell("PROF_HOTSPOTS=200 gdb -nx -batch -ex run --args ./acts prints"));
	assert_contains(run->out, "exited normally");
	assert_contains(run->err, "acts.c:");
}

BOTH_SOURCES(the_process_ends_with_its_last_thread)
{
	const json_t *profile;

	build_acts("-DPROF_DISABLE");
	profile = of_plain(source, "main_leaves");
	assert_true(samples_of(profile, NULL, "alpha") > 10);
	assert_true(samples_of(profile, NULL, "beta") > 10);
}

BOTH_SOURCES(a_child_has_its_own_samples_and_one_without_handlers_survives)
{
	const json_t *profile;

	build_acts("-lprof-core");
	profile = sampled(source, "./acts forks");
	assert_true(samples_of(profile, "parent", "alpha") > 20);
	assert_null(find_spot(profile, NULL, "beta"));
	assert_quiet(run_shell("mv run.[0-9]*.json child.json"));
	profile = load_profile("child.json");
	assert_true(samples_of(profile, NULL, "beta") > 20);
	assert_null(find_spot(profile, "parent", "alpha"));
}

/* Such a user may sample neither the kernel nor much memory. */
TEST(no_privilege_is_needed)
{
	const char *as_nobody =
		geteuid() ? "" : "setpriv --reuid=65534 --regid=65534 --clear-groups";

	build_acts("-lprof-core");
	assert_quiet(run_shell("chmod 777 ."));
	assert_true(samples_of(sampled(format("prlimit --memlock=0 %s env", as_nobody),
				       "./acts work 200"),
			       NULL, "alpha") > 30);
}

TEST(a_program_stays_a_single_thread)
{
	assert_string_equal(
		assert_success(run_shell(RUN "--prof-output=none grep Threads /proc/self/status"))
			->out,
		"Threads:\t1\n");
}

TEST(programs_with_sanitizers_are_sampled)
{
	static const char *const sanitizers[] = {"address", "thread"};

	for (size_t i = 0; i < LENGTH(sanitizers); i++) {
		build_acts(format("-fsanitize=%s -lprof-core", sanitizers[i]));
		assert_true(sum_in(sampled("setarch -R env", "./acts stages"), NULL, "samples") >
			    50);
	}
}
