/* SPDX-License-Identifier: MIT */
/* Reports of threaded runs, which go by wall time. */
#include <math.h>

#include "analysis/filter.h"
#include "profile/by_rank.h"
#include "profile/pack.h"
#include "report/words.h"

/* Each of 300 threads runs the kernel once, and none beside another. */
static struct profi_profile *thread_per_step(void)
{
	struct profi_profile *p = new_profile(SECOND, 301);

	add_stage(p, "main", 0, .ns = SECOND, .self_ns = 900 * MS);
	add_calls(p, "main", ROOT, "setup", .ns = 100 * MS);
	add_calls(p, "main", ROOT, "kernel", .ns = 600 * MS, .count = 300, .threads = 300,
		  .wall_ns = 600 * MS, .flops = 3e8);
	return p;
}

/* As in one rank's profile, which cannot tell how much of it is waiting. */
static void charge_mpi(struct profi_profile *p, enum profi_row_kind kind, const char *name,
		       uint64_t ns)
{
	struct profi_row *row = profi_profile_row(p, kind, "main", name);

	row->values[PROFI_MPI_TIME].count += ns;
	row->flags |= PROFI_LACKS_WAIT;
	profi_profile_find_work(p);
}

static void add_mpi(struct profi_profile *p, uint32_t parent, const char *name, struct calls calls)
{
	uint32_t class_name = profi_strings_get(&p->strings, "MPI");

	add_calls_with(p, "main", parent, name, calls);
	profi_profile_row(p, PROFI_ROW_EVENT, "main", name)->class_name = class_name;
	charge_mpi(p, PROFI_ROW_EVENT, name, calls.ns);
	charge_mpi(p, PROFI_ROW_STAGE, NULL, calls.ns);
}

/* A third of the run is a kernel on all threads, and a third is a barrier on some. */
static struct profi_profile *hybrid_rank(uint64_t threads, uint64_t mpi_threads)
{
	struct profi_profile *p = new_profile(600 * MS, threads);
	uint32_t exchange;

	add_stage(p, "main", 0, .ns = 600 * MS, .self_ns = 1);
	add_calls(p, "main", ROOT, "kernel", .ns = threads * 200 * MS, .threads = threads);
	exchange = add_calls(p, "main", ROOT, "exchange", .ns = 400 * MS, .self_ns = 200 * MS);
	add_mpi(p, exchange, "MPI_Barrier",
		(struct calls){.ns = mpi_threads * 200 * MS, .threads = mpi_threads});
	charge_mpi(p, PROFI_ROW_EVENT, "exchange", mpi_threads * 200 * MS);
	return p;
}

static struct profi_profile *twice(struct profi_profile *rank)
{
	struct profi_profile *job = keep(calloc(1, sizeof *job), release_profile);

	assert_int_equal(profi_profile_merge(job, rank), 0);
	assert_int_equal(profi_profile_merge(job, rank), 0);
	return job;
}

static void apply_filter(struct profi_profile *p, const char *name, double least_share)
{
	const char *none[] = {NULL}, *names[] = {name, NULL};

	assert_int_equal(profi_filter_apply(p, &(struct profi_filter){none, names, least_share}),
			 0);
}

TEST(threads_that_take_turns_have_their_true_rate_and_share_and_no_imbalance)
{
	struct profi_profile *p = thread_per_step();

	assert_contains(words_of(p), "event calls threads time sum wall of run self sum Gflop/s\n"
				     "kernel 300 300 600 ms 600 ms 60.0% 600 ms 0.500\n");
	assert_lacks(words_of(p), "imbal");
	assert_contains(words_of(p), " 900 ms outside its own thread's events\n");
	apply_filter(p, NULL, 0.5);
	assert_contains(words_of(p), "\nkernel 300 ");
	assert_lacks(words_of(p), "\nsetup ");
}

TEST(a_team_shows_its_imbalance_and_its_caller_the_same_rate)
{
	const char *words = words_of(team_profile());

	assert_contains(words, "wall of run imbal self sum Gflop/s\n"
			       "serial_io 10 1 500 ms 500 ms 55.6% 500 ms\n"
			       "solve 10 1 400 ms 400 ms 44.4% 1.00 us 10.0\n"
			       "kernel 40 4 700 ms 400 ms 44.4% 2.29 700 ms 10.0 &\n");
	assert_contains(words, "\nimbal in a tree: the longest thread over the mean");
}

TEST(a_sum_gives_way_to_a_long_name)
{
	struct profi_profile *p = new_profile(SECOND, 2);

	add_calls(p, "main", ROOT, "omp parallel assemble (matrix.c:120)", .ns = SECOND, .count = 2,
		  .threads = 2, .flops = 1e9);
	assert_occurs(words_of(p), "\nomp parallel assemble (matrix.c:120) 2 ", 2);
	assert_contains(words_of(p), "event calls own wall share ");
}

TEST(teams_that_follow_each_other_show_no_imbalance)
{
	struct profi_profile *p = new_profile(SECOND, 9);

	add_calls(p, "main", ROOT, "kernel", .ns = 800 * MS, .threads = 8, .wall_ns = 200 * MS);
	assert_lacks(words_of(p), "imbal");
}

TEST(a_parallel_kernel_ranks_below_a_serial_part_that_takes_longer)
{
	struct profi_profile *p = team_profile();
	const char *words = words_of(p);

	assert_contains(words,
			"own wall share per call p50 p99 max\nserial_io 10 500 ms 500 ms 55.6% ");
	assert_contains(words, "\nkernel 40 700 ms 400 ms 44.4% ");
	assert_contains(report_as(p, "r.csv"), "p99_s\r\nmain,serial_io,");
	assert_string_equal(report_as(p, "r.folded"),
			    "main;serial_io 500000000\nmain;solve;kernel 400000000\n");
	assert_string_equal(report_as(twice(p), "r.folded"),
			    "main;serial_io 1000000000\nmain;solve;kernel 800000000\n");
}

TEST(a_serial_part_is_not_diluted_by_the_parallel_calls_of_its_event)
{
	struct profi_profile *p = new_profile(500 * MS, 8);
	uint32_t step = add_calls(p, "main", ROOT, "step", .ns = 1740 * MS, .self_ns = 300 * MS,
				  .count = 8, .threads = 8, .wall_ns = 480 * MS);

	add_calls(p, "main", step, "kernel", .ns = 1440 * MS, .count = 8, .threads = 8);
	assert_contains(words_of(p), " 300 ms 60.0% ");
	assert_string_equal(report_as(p, "r.folded"),
			    "main;step 300000000\nmain;step;kernel 180000000\n");
}

TEST(to_wait_for_workers_is_not_an_events_own_time)
{
	struct profi_profile *p = new_profile(500 * MS, 4);

	add_calls(p, "main", add_calls(p, "main", ROOT, "solve", .ns = 400 * MS), "kernel",
		  .ns = 1170 * MS, .count = 3, .threads = 3, .flags = PROFI_PATH_WORKERS);
	assert_contains(words_of(p), "\nsolve 1 400 ms 10.0 ms 2.0% ");
	assert_contains(words_of(p), " 390 ms 78.0% ");
}

TEST(threads_that_are_out_of_step_keep_their_mean_own_time)
{
	struct profi_profile *p = new_profile(1000, 8);
	uint32_t outer = add_calls(p, "main", ROOT, "outer", .ns = 8000, .self_ns = 6000,
				   .count = 8, .threads = 8);

	add_calls(p, "main", outer, "inner", .ns = 2000, .count = 8, .threads = 8, .wall_ns = 900);
	assert_string_equal(report_as(p, "r.folded"), "main;outer 750\nmain;outer;inner 250\n");
}

TEST(an_openmp_region_leaves_its_imbalance_to_the_row_for_it)
{
	struct profi_profile *p = new_profile(SECOND, 2);

	add_calls(p, "main", ROOT, "omp parallel f", .ns = SECOND, .count = 2, .threads = 2);
	assert_lacks(words_of(p), "imbal");
}

TEST(frames_that_ran_side_by_side_are_fitted_into_their_caller)
{
	struct profi_profile *p = new_profile(1000, 2);
	uint32_t both;

	add_stage(p, "main", 0, .ns = 1000, .self_ns = 400);
	both = add_calls(p, "main", ROOT, "both", .ns = 600, .self_ns = 1);
	add_calls(p, "main", add_calls(p, "main", both, "a", .ns = 600, .self_ns = 400), "inner",
		  .ns = 200);
	add_calls(p, "main", both, "b", .ns = 600, .flags = PROFI_PATH_WORKERS);
	assert_string_equal(report_as(p, "r.folded"),
			    "main 400\nmain;both;a 200\nmain;both;a;inner 100\nmain;both;b 300\n");
}

TEST(a_task_that_outlasts_its_caller_keeps_its_width)
{
	struct profi_profile *p = new_profile(1000, 2);

	add_stage(p, "main", 0, .ns = 1000, .self_ns = 990);
	add_calls(p, "main", add_calls(p, "main", ROOT, "submit", .ns = 10), "task", .ns = 700,
		  .flags = PROFI_PATH_WORKERS);
	assert_string_equal(report_as(p, "r.folded"), "main 300\nmain;submit;task 700\n");
}

TEST(spans_that_overlap_on_one_thread_show_their_wall_time)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_calls(p, "main", ROOT, "request", .ns = 3 * SECOND, .count = 6, .wall_ns = 800 * MS);
	assert_contains(words_of(p), "\nrequest 6 1 3.00 s 800 ms 80.0% ");
	assert_contains(words_of(p), "\nwall: ");
}

TEST(the_share_of_mpi_does_not_change_with_threads)
{
	static const uint64_t threads[][2] = {{1, 1}, {8, 1}, {8, 8}};

	for (size_t i = 0; i < LENGTH(threads); i++) {
		struct profi_profile *p = twice(hybrid_rank(threads[i][0], threads[i][1]));
		const char *words = words_of(p);

		assert_contains(words, "\nMPI: 33.3% of the time");
		assert_contains(words, " 1.20 s summed over ranks");
		assert_contains(words, "\n(whole stage) all 600 ms 600 ms 600 ms 1.00 33.3%\n");
		assert_contains(words, "\nexchange all 400 ms 400 ms 400 ms 1.00 50.0%\n");
		assert_contains(words, "\nMPI_Barrier all 200 ms 200 ms 200 ms 1.00 100.0%\n");
		apply_filter(p, "kernel", 0);
		assert_contains(words_of(p), " 33.3% of the time");
	}
}

TEST(threads_in_different_mpi_functions_give_a_bound_within_the_run)
{
	struct profi_profile *p = hybrid_rank(8, 4);

	add_mpi(p, ROOT, "MPI_Send", (struct calls){.ns = 100 * MS});
	assert_contains(words_of(p), "\nMPI: up to 50.0% of the time");
	add_mpi(p, ROOT, "MPI_Recv", (struct calls){.ns = 500 * MS});
	assert_contains(words_of(p), "\nMPI: up to 100.0% of the time\n");
}

TEST(bounded_rates_and_partial_rows_are_marked)
{
	struct profi_profile *p = new_profile(SECOND, 2);
	const char *words;

	add_calls(p, "main", ROOT, "short", .ns = SECOND, .threads = 2, .flops = 1e9,
		  .flags = PROF_INFO_BOUNDED);
	add_calls(p, "main", ROOT, "blind", .ns = 100 * MS, .flops = 1e9,
		  .flags = PROF_INFO_PARTIAL);
	words = words_of(p);
	assert_contains(words, " <2.00 <\n");
	assert_contains(words, " 10.0 ^\n");
	assert_contains(words, "\n< bounded: ");
	assert_contains(words, "\n^ partial: ");
}

/* Packed metrics go by their keys, so one that is renamed is one that the packer lacked. */
static struct profi_profile *packed_without_wall(const struct profi_profile *p)
{
	struct profi_profile *unpacked = keep(calloc(1, sizeof *unpacked), release_profile);
	size_t size;
	void *data;
	char *key;

	assert_int_equal(profi_profile_pack(p, &data, &size), 0);
	key = memmem(keep(data, free), size, "wall_s", sizeof "wall_s");
	assert_non_null(key);
	*key = 'x';
	assert_int_equal(profi_profile_unpack(unpacked, data, size), 0);
	return unpacked;
}

TEST(what_was_packed_without_wall_times_goes_by_threads)
{
	struct profi_profile *p = packed_without_wall(thread_per_step());
	struct prof_perf_info info;

	assert_contains(words_of(p), "time sum longest of run self sum Gflop/s\n"
				     "kernel 300 300 600 ms 2.00 ms 0.2% 600 ms 150\n");
	assert_lacks(words_of(p), "wall");
	assert_lacks(report_as(p, "r.json"), "wall_s");
	assert_contains(report_as(p, "r.csv"), ",0.002,,300,");
	assert_contains(report_as(p, "r.folded"), "main 900000000\nmain;kernel 600000000\n");
	profi_row_to_info(profi_profile_find_row(p, PROFI_ROW_EVENT, "main", "kernel"), &info,
			  sizeof info);
	assert_true(isnan(info.wall_s));
	assert_int_equal(info.flags, 0);
}
