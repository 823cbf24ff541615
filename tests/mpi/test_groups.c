/* SPDX-License-Identifier: MIT */
/* prof_mpi.h. The program checks what each call returns, and these tests check the files. */
#include "build_once.h"

static void assert_report(const char *path, uint64_t ranks, uint64_t calls)
{
	json_t *profile = load_profile(path);

	assert_int_equal(count_of(profile, "ranks"), ranks);
	assert_int_equal(calls_in(profile, "main", "work"), calls);
}

static void assert_groups_report(const struct mpi *mpi)
{
	json_t *profile = mpi_profile(mpi, 4, "./groups reports");

	assert_string_equal(list_folder("."),
			    "even.json groups odd.json run.2.json run.3.json run.json world.json");
	assert_report("world.json", 4, 10);
	assert_report("even.json", 2, 4);
	assert_report("odd.json", 2, 6);
	assert_report("run.2.json", 2, 4);
	assert_report("run.3.json", 2, 6);

	/* They changed no rank's own figures, and their traffic is not the program's. */
	assert_report("run.json", 4, 20);
	assert_int_equal(count_of(totals(profile), "messages_sent"), 0);
	assert_int_equal(calls_in(profile, "main", "MPI_Bcast"), 0);
}

MPI_TEST(the_world_and_its_parts_report_and_answer_during_the_run)
{
	build_once(mpi, "groups");
	assert_groups_report(mpi);
}

HEAVY_MPI_TEST(the_header_serves_cxx)
{
	require_command(mpi_tool(mpi, "mpicxx"));
	assert_quiet(mpi_compile(mpi, "mpicxx",
				 "-DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -Wall -Wextra -Wpedantic"
				 " -x c++ " MPI_PROGRAMS "groups.c -o groups -lprof"));
	assert_groups_report(mpi);
}

MPI_TEST(bad_arguments_give_errors_and_no_rank_is_left_waiting)
{
	const struct run *run;

	build_once(mpi, "groups");
	run = assert_success(mpi_run(mpi, 4, "PROF_OUTPUT=run.json ./groups errors"));
	assert_occurs(warnings(run), "missing/run.json", 1);
	assert_occurs(warnings(run), "run.xyz", 1);
	assert_string_equal(list_folder("."), "groups run.json");
	assert_report("run.json", 4, 10);
}

MPI_TEST(they_refuse_when_merging_is_off)
{
	build_once(mpi, "groups");
	assert_quiet(mpi_run(mpi, 2, "PROF_MPI_MERGE=0 PROF_OUTPUT=none ./groups refused"));
	assert_string_equal(list_folder("."), "groups");
}

MPI_TEST(a_disabled_rank_passes_on_the_figures_of_others)
{
	build_once(mpi, "groups");
	assert_success(mpi_launch(mpi, "-n 2 env PROF_OUTPUT=none ./groups one_off :"
				       " -n 1 env PROF_ENABLE=0 ./groups one_off :"
				       " -n 1 ./groups one_off"));
	assert_report("world.json", 4, 7);
	assert_int_equal(problem_count(load_profile("world.json"), "rank_missing", NULL), 1);
}

MPI_TEST(under_prof_disable_no_library_is_needed)
{
	mpi_build(mpi, "groups", "-DPROF_DISABLE -Wall -Wextra -Wpedantic");
	assert_quiet(mpi_run(mpi, 2, "./groups away"));
	assert_string_equal(list_folder("."), "groups");
}
