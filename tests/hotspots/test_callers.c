/* SPDX-License-Identifier: MIT */
/* MPI calls by the line that makes them, and the hot spots of ranks. */
#include "hotspots/spots.h"
#include "mpi/launch.h"

static void assert_caller(const json_t *profile, const char *function, const char *file,
			  const char *operation, uint64_t calls)
{
	const json_t *callers = member(profile, "mpi_callers");
	const uint64_t line = line_with(file, operation);

	for (size_t i = 0; i < json_array_size(callers); i++) {
		const json_t *each = json_array_get(callers, i);

		if (!text_is(each, "function", function) || count_of(each, "line") != line)
			continue;
		assert_string_equal(text_of(each, "event"), "MPI_Allreduce");
		assert_string_equal(text_of(each, "file"), file);
		assert_int_equal(count_of(each, "calls"), calls);
		assert_int_equal(count_of(each, "bytes"), calls * sizeof(double));
		assert_int_equal(count_of(each, "ranks"), 2);
		return;
	}
	fail_with("%s is not in %s", function, (char *)keep(json_dumps(callers, 0), free));
}

static void assert_callers(const json_t *profile, const char *file, const char *suffix)
{
	const json_t *callers = member(profile, "mpi_callers");
	double time_s = 0;

	assert_caller(profile, format("norm%s", *suffix == '_' ? "_" : ""), file, "MPI_SUM", 40);
	assert_caller(profile, format("bounds%s", suffix), file, "MPI_MIN", 20);
	assert_caller(profile, format("bounds%s", suffix), file, "MPI_MAX", 20);
	for (size_t i = 0; i < json_array_size(callers); i++)
		if (text_is(json_array_get(callers, i), "event", "MPI_Allreduce"))
			time_s += real_of(json_array_get(callers, i), "time_s");
	assert_near(time_s, real_of(event_row(profile, "main", "MPI_Allreduce"), "time_s"), 1e-3);
}

/* prof run needs a prefix with the module of this MPI. */
static void assert_callers_either_way(const struct mpi *mpi, const char *tool, const char *flags,
				      const char *file, const char *suffix)
{
	require_command(mpi_tool(mpi, tool));
	assert_quiet(run_shell("mkdir -p p/lib && cp -r '" BUILD_DIR "/bin' p && cp -r '" BUILD_DIR
			       "/prof' p/lib && cp '%s' p/lib/prof",
			       mpi_module(mpi)));
	assert_success(mpi_compile(mpi, tool, format("-O1 -g %s " SOURCES "%s", flags, file)));
	assert_callers(mpi_profile(mpi, 2, "p/bin/prof run ./a.out"), file, suffix);
	assert_success(
		mpi_compile(mpi, tool, format("-O1 -g %s " SOURCES "%s -lprof", flags, file)));
	assert_callers(mpi_profile(mpi, 2, "./a.out"), file, suffix);
}

MPI_TEST(calls_from_c_are_split_by_line)
{
	assert_callers_either_way(mpi, "mpicc", "", "callers.c", "");
	assert_contains(assert_success(run_shell(PROF "report run.json"))->out,
			format("callers.c:%ju", (uintmax_t)line_with("callers.c", "MPI_MIN")));
}

MPI_TEST_ON(calls_from_cxx_are_too, openmpi)
{
	assert_callers_either_way(mpi, "mpicxx", "-x c++", "callers.c", "()");
}

MPI_TEST(calls_from_fortran_are_the_programs_and_not_the_bindings)
{
	assert_callers_either_way(mpi, "mpif90", "-fno-inline -DBINDING=mpi", "callers.F90", "_");
	assert_callers_either_way(mpi, "mpif90", "-fno-inline -DBINDING=mpi_f08", "callers.F90",
				  "_");
}

MPI_TEST_ON(hot_spots_merge_over_ranks_with_their_spread, openmpi)
{
	const json_t *alpha;

	assert_quiet(mpi_compile(mpi, "mpicc", "-O1 " SOURCES "callers.c -lprof"));
	alpha = spot(mpi_profile(mpi, 2, "PROF_HOTSPOTS=1000 ./a.out"), NULL, "alpha");
	assert_int_equal(count_of(alpha, "ranks"), 2);
	assert_near(real_of(alpha, "min_rank_s"), 0.1, 0.2);
	assert_near(real_of(alpha, "max_rank_s"), 0.3, 0.2);
	alpha = spot(mpi_profile(mpi, 2, "PROF_HOTSPOTS=1000 ./a.out early"), NULL, "alpha");
	assert_near(real_of(alpha, "min_rank_s"), 0.25, 0.2);
}
