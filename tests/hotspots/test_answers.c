/* SPDX-License-Identifier: MIT */
/* Which processes under prof run give a report, however they end. */
#include "hotspots/spots.h"

static const char *err_of(const char *command)
{
	return assert_success(run_shell("%s", command))->err;
}

TEST(a_plain_program_gets_a_report_that_says_where_events_belong)
{
	const char *text;

	build_acts("-DPROF_DISABLE");
	text = err_of(RUN "./acts work 200");
	assert_occurs(text, "Profile of ./acts work 200", 1);
	assert_contains(text, "The samples there are in alpha");
	assert_contains(text,
			format("acts.c:%ju", (uintmax_t)line_with("acts.c", "BURNER(alpha)")));
	assert_lacks(text, "No events were recorded");
}

TEST(shells_and_small_helpers_stay_silent)
{
	build_acts("-DPROF_DISABLE");
	write_file("job", "ls >/dev/null; ./acts work 30; ./acts work 200; sleep 0.1; true\n");
	assert_occurs(err_of(RUN "sh job"), "Profile of", 1);
	assert_quiet(run_shell(RUN "--prof-output=run.json bash job"));
	assert_string_equal(list_folder("."), "acts job run.json");
	assert_string_equal(metadata_of(load_profile("run.json"), "command"), "./acts work 200");
	assert_quiet(run_shell(RUN "bash -c 'for ((i = 0; i < 200000; i++)); do :; done'"));
	assert_quiet(run_shell(RUN "find job -exec true ';'"));
}

TEST(one_line_says_why_nothing_was_recorded)
{
	const char *text = err_of(RUN "--prof-output=run.json sleep 0.1");

	assert_occurs(text, "\n", 1);
	assert_contains(text, "too little to sample");
	assert_string_equal(list_folder("."), "");
	build_acts("-DPROF_DISABLE");
	text = err_of(RUN "--prof-hotspots=0 ./acts work 100");
	assert_occurs(text, "\n", 1);
	assert_contains(text, "PROF_HOTSPOTS is 0");
	assert_quiet(run_shell("PROF_ENABLE=0 " RUN "./acts work 100"));
	assert_quiet(run_shell(RUN "--prof-output=none true"));
	assert_contains(assert_status(run_shell(RUN "--prof-hotspots=20000 true"), 2)->err,
			"a rate from 1 to 10000");
}

TEST(every_ending_that_can_be_seen_gives_the_report)
{
	const struct run *run;

	require_program("c++");
	write_file("slow.cpp",
		   "#include <csignal>\n#include \"burn.h\"\nnamespace n { BURNER(f) }\n"
		   "int main() { n::f(150); raise(SIGTERM); }\n");
	assert_builds("c++" FLAGS "-I" SOURCES " slow.cpp");
	assert_status(run_shell("exec " RUN "--prof-output=run.json ./a.out"), 128 + 15);
	assert_string_equal(text_of(spot(load_profile("run.json"), NULL, "n::f(double)"), "file"),
			    "slow.cpp");
	build_acts("-DPROF_DISABLE");
	run = run_shell("exec env --default-signal=INT " RUN "./acts interrupted");
	assert_contains(assert_status(run, 128 + 2)->err, "Unfinished profile of ./acts");
	run = assert_success(run_shell(RUN "--prof-output=stdout ./acts unflushed"));
	assert_contains(run->out, " alpha ");
	assert_lacks(run->out, "lost");
	assert_contains(err_of(RUN "./acts closes"), " alpha ");
	assert_contains(err_of(RUN "./acts closes early"), " alpha ");
}

/* The copy that reads the symbols finds the heap's lock taken for good. */
TEST(a_program_that_ends_inside_its_malloc_still_gets_names)
{
	write_file("stuck.c",
		   "#include <signal.h>\n#include <unistd.h>\n#include \"burn.h\"\nBURNER(alpha)\n"
		   "static volatile int is_held;\nvoid *__libc_malloc(size_t);\n"
		   "void *malloc(size_t n) { while (is_held) pause(); return __libc_malloc(n); }\n"
		   "int main(void) { alpha(150); is_held = 1; raise(SIGTERM); }\n");
	assert_builds("cc" FLAGS "-I" SOURCES " stuck.c");
	assert_status(run_shell("exec " RUN "--prof-output=run.json ./a.out"), 128 + 15);
	assert_true(samples_of(load_profile("run.json"), NULL, "alpha") > 20);
}
