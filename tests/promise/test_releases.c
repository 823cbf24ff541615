/* SPDX-License-Identifier: MIT */
/* This release beside the first, which is built from the project's history. */
#include <prof.h>

#include "link/outside.h"
#include "lists.h"
#include "mpi/launch.h"

#define FIRST_RELEASE "e7453d7"
#define OLD "-Iold/include -Lold/build "
#define NEW "-I" SOURCE "include -L" BUILT " "
#define PROGRAM PROMISE "programs/two_releases.c "
#define TAG ".prof-" PROF_VERSION

/* It is kept in the build folder, since it never changes. */
static void build_first_release(void)
{
	require_program("git");
	if (run_shell("git -C " SOURCE " cat-file -e " FIRST_RELEASE)->status != 0)
		skip_for_lack_of("the project's history");
	assert_success(run_shell("old=" BUILT
				 "tests/promise/first-release && ln -s \"$old\" old && "
				 "{ test -f old/build/libprof.a || { mkdir -p \"$old\" && "
				 "git -C " SOURCE " archive " FIRST_RELEASE " | tar -xC old && "
				 "env -i PATH=\"$PATH\" make -sj2 -C old CFLAGS=-O0 FC= "
				 "build/libprof-core.a build/libprof.a; }; }"));
}

static void build(const char *program, const char *plug_in)
{
	build_first_release();
	assert_builds("cc %s" PROGRAM "-lprof-core -o app", program);
	assert_builds("cc %s-fPIC -shared -DPLUG_IN " PROGRAM "-lprof-core -o plug-in.so", plug_in);
}

static void assert_holds_only(const char *path, const char *event, uint64_t calls, double flops)
{
	json_t *profile = load_profile(path);

	assert_int_equal(json_array_size(member(profile, "events")), 1);
	assert_int_equal(calls_in(profile, "main", event), calls);
	assert_real_equal(real_of(event_row(profile, "main", event), "flops"), flops);
}

static void assert_runs_unharmed(const char *command, const char *older)
{
	const struct run *run = assert_status(run_shell("PROF_OUTPUT=run.json %s", command), 3);

	assert_string_equal(run->out, "done\n");
	assert_occurs(run->err, "\n", 1);
	assert_contains(run->err, format("\"%s\": it holds an older release", older));
	assert_contains(run->err, "relink");
	assert_problems(load_profile("run" TAG ".json"), format("uncounted:%s=1", older));
	assert_string_equal(run_shell("ls run*")->out, "run.json\nrun" TAG ".json\n");
}

static void assert_old_plug_in_and_program_keep_their_figures(const char *command)
{
	build(NEW, OLD);
	assert_runs_unharmed(command, "./plug-in.so");
	assert_holds_only("run.json", "plug-in", 3, 15);
	assert_holds_only("run" TAG ".json", "program", 1, 7);
	assert_holds_only("asked.json", "program", 1, 7);
}

TEST(a_plug_in_of_the_first_release_and_its_program_both_keep_their_figures)
{
	assert_old_plug_in_and_program_keep_their_figures("./app");
}

TEST(a_file_that_was_written_before_an_old_plug_in_came_is_written_again_elsewhere)
{
	assert_old_plug_in_and_program_keep_their_figures("./app early");
}

TEST(a_program_of_the_first_release_keeps_its_path_when_it_loads_a_new_plug_in)
{
	build(OLD, NEW);
	assert_runs_unharmed("./app", "./app");
	assert_holds_only("run.json", "program", 1, 7);
	assert_holds_only("run" TAG ".json", "plug-in", 3, 15);
}

TEST(each_release_has_a_trace_and_a_live_file_of_its_own)
{
	require_part("bin/prof");
	build(NEW, OLD);
	assert_runs_unharmed("PROF_TRACE=trace.json PROF_LIVE=live ./app", "./plug-in.so");
	assert_occurs(read_file("trace.json"), "\"name\":\"plug-in\"", 3);
	assert_occurs(read_file("trace" TAG ".json"), "\"name\":\"program\"", 1);
	assert_success(run_shell("n=0; for file in live/*; do n=$((n + 1)); mkdir $n; "
				 "mv $file $n; done; " PROF " report 1 2 -o both.json"));
	assert_int_equal(calls_in(load_profile("both.json"), "main", "program"), 1);
	assert_int_equal(calls_in(load_profile("both.json"), "main", "plug-in"), 3);
}

MPI_TEST_ON(prof_run_does_not_count_the_merge_of_an_older_program, openmpi)
{
	json_t *profile;

	require_part("bin/prof");
	build_first_release();
	write_file("ranks.c", "#include <mpi.h>\n"
			      "int main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); "
			      "return MPI_Finalize(); }\n");
	assert_builds("%s " OLD "ranks.c -lprof -o ranks", mpi->cc);
	assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=run.json " PROF " run ./ranks"));
	assert_int_equal(calls_in(load_profile("run.json"), "main", "MPI_Barrier"), 2);
	profile = load_profile("run" TAG ".json");
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 2);
	assert_int_equal(count_of(member(profile, "totals"), "messages_sent"), 0);
}

TEST(code_that_was_compiled_for_another_release_does_not_link)
{
	build_first_release();
	assert_builds("cc " OLD "-c " PROGRAM "-o old.o");
	assert_contains(assert_status(run_shell("cc " NEW "old.o -lprof"), 1)->err,
			"prof_impl_self");
}

TEST(the_number_of_the_release_is_its_version)
{
	assert_string_equal(format("%d.%d.%d", PROF_IMPL_RELEASE / 1000000,
				   PROF_IMPL_RELEASE / 1000 % 1000, PROF_IMPL_RELEASE % 1000),
			    PROF_VERSION);
}
