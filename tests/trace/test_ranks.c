/* SPDX-License-Identifier: MIT */
/* One trace for the ranks of a job. */
#include "mpi/launch.h"
#include "trace.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/trace/programs'/"
#define OUTPUTS "PROF_OUTPUT=run.json " TRACED

static void build(const struct mpi *mpi)
{
	assert_quiet(mpi_compile(mpi, "mpicc", PROGRAMS "barriers.c -o barriers -lprof"));
}

/* No rank leaves a barrier before the last has come, to within the error that the trace states. */
static void assert_barriers_line_up(const struct trace *trace)
{
	double error_ns = greatest(trace, "M", "process_name", "clock_error_ns");
	const struct slice *barriers[2][3] = {{NULL}};
	size_t counts[2] = {0};

	assert_int_equal(sum_of(trace, "", "MPI_Barrier").count, 6);
	for (const struct slice *slice = trace->slices; slice < trace->slices + trace->count;
	     slice++)
		if (strcmp(slice->name, "MPI_Barrier") == 0)
			barriers[slice->rank % 2][counts[slice->rank % 2]++ % 3] = slice;
	for (size_t round = 0; round < counts[0] && round < counts[1]; round++)
		for (int rank = 0; rank < 2; rank++)
			assert_true((double)(barriers[rank][round]->start -
					     barriers[!rank][round]->end) < error_ns + 5000);
	assert_int_equal(counts[0], 3);
	assert_true(error_ns < 20e6);
}

static void run_with_a_clock_ahead(const struct mpi *mpi, const char *clock, int ahead)
{
	const char *rank = format("-n 1 env " OUTPUTS " PROF_CLOCK=%s", clock);
	const char *preload = "LD_PRELOAD=./ahead.so";
	struct trace trace;

	assert_quiet(mpi_launch(mpi, format("%s %s ./barriers : %s %s ./barriers", rank,
					    ahead == 0 ? preload : "", rank,
					    ahead == 1 ? preload : "")));
	trace = load_trace("t.json");
	assert_barriers_line_up(&trace);
	assert_as_profiled(&trace, load_profile("run.json"), "main", "MPI_Barrier");
	assert_as_profiled(&trace, load_profile("run.json"), "main", "all");
	assert_contains(read_file("t.json"), ahead ? "\"clock_offset_ns\":-" : "\"rank 1\"");
	if (ahead == 0)
		assert_within(greatest(&trace, "M", "process_name", "clock_offset_ns"), 50e6,
			      greatest(&trace, "M", "process_name", "clock_error_ns"));
}

MPI_TEST(a_barrier_lines_up_when_one_ranks_clock_is_50_ms_ahead)
{
	build(mpi);
	assert_quiet(run_shell("cc -shared -fPIC " PROGRAMS "ahead.c -o ahead.so"));
	run_with_a_clock_ahead(mpi, "monotonic", 1);
	run_with_a_clock_ahead(mpi, "auto", 0);
}

static void assert_cap_is_the_jobs(const struct mpi *mpi)
{
	const struct run *run =
		assert_success(mpi_run(mpi, 3, OUTPUTS " PROF_TRACE_MAX=1500K ./barriers 20000"));
	struct trace trace = load_trace("t.json");
	json_t *profile = load_profile("run.json");

	assert_in_range(size_of_file("t.json"), 900 << 10, 1500 << 10);
	assert_int_equal(sum_of(&trace, "", "pair").count +
				 problem_count(profile, "trace_dropped", NULL),
			 60000);
	assert_as_profiled(&trace, profile, "main", "all");
	assert_warnings(run, 1);
}

MPI_TEST_ON(ranks_share_the_cap_and_need_not_agree_on_tracing, openmpi)
{
	struct trace trace;

	build(mpi);
	assert_cap_is_the_jobs(mpi);

	assert_success(mpi_launch(mpi, "-n 1 env " OUTPUTS " ./barriers : -n 1 ./barriers : "
				       "-n 1 env PROF_ENABLE=0 " TRACED " ./barriers : "
				       "-n 1 env " TRACED " ./barriers"));
	trace = load_trace("t.json");
	assert_int_equal(sum_of(&trace, "", "all").count, 2);
	assert_int_equal(trace.slices[trace.count - 1].rank, 3);

	assert_success(
		mpi_run(mpi, 2, "PROF_OUTPUT=run.json PROF_TRACE=missing/t.json ./barriers"));
	assert_int_equal(problem_count(load_profile("run.json"), "output_failed", NULL), 1);

	assert_success(mpi_launch(mpi, "-n 1 env PROF_ENABLE=0 ./barriers : "
				       "-n 1 env PROF_TRACE=own.json ./barriers"));
	assert_quiet(mpi_run(mpi, 2, "PROF_MPI_MERGE=0 PROF_OUTPUT=none " TRACED " ./barriers"));
	assert_string_equal(list_folder("."),
			    "barriers own.json run.json t.0.json t.1.json t.json");
	trace = load_trace("t.1.json");
	assert_int_equal(only(&trace, "", "all")->rank, 1);
}
