/* SPDX-License-Identifier: MIT */
/* A program that is built with a sanitizer, and linked with a prof that is not. */
#include "outside.h"

#include <signal.h>

#define BUILD_PROGRAM                                                                      \
	"%s -O1 -pthread -I'" SOURCE_DIR "/include' " PROGRAMS "sanitized.c -L'" BUILD_DIR \
	"' -lprof"

static void assert_only_its_own_faults_are_found(const char *compiler, const char *finding)
{
	const char *const settings[] = {
		"", "PROF_LIVE=live PROF_TRACE=trace.json PROF_SAMPLE_HZ=1000 PROF_BUDGET=5%"};

	require_program(compiler);
	assert_builds(BUILD_PROGRAM, compiler);
	for (size_t i = 0; i < LENGTH(settings); i++) {
		const struct run *run =
			run_shell("PROF_OUTPUT=run.json,stderr %s ./a.out", settings[i]);

		assert_lacks(assert_success(run)->err, "Sanitizer");
		assert_int_equal(calls_in(load_profile("run.json"), "main", "kernel"), 8 * 300);
	}
	assert_status(run_shell("./a.out spin & while [ ! -e spinning ]; do sleep 0.05; done; "
				"sleep 0.05; kill $!; wait $!"),
		      128 + SIGTERM);
	assert_contains(run_shell("./a.out fault")->err, finding);
}

TEST(gccs_thread_sanitizer_finds_nothing_in_prof)
{
	assert_only_its_own_faults_are_found("gcc -fsanitize=thread", "data race");
}

TEST(clangs_thread_sanitizer_finds_nothing_in_prof)
{
	assert_only_its_own_faults_are_found("clang -fsanitize=thread", "data race");
}

TEST(the_memory_sanitizer_finds_nothing_in_prof)
{
	assert_only_its_own_faults_are_found("clang -fsanitize=memory",
					     "use-of-uninitialized-value");
}
