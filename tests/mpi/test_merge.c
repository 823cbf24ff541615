/* SPDX-License-Identifier: MIT */
/* What one report makes of ranks that recorded different things. */
#include <math.h>

#include "build_once.h"
#include "spy.h"

#define BANNER "Profile of "

/* The text's first row for a name after a heading, with single spaces. */
static const char *text_row(const char *heading, const char *name)
{
	return run_shell("sed -n '/%s/,$p' run.txt | grep -m1 '^ *%s ' | tr -s ' '", heading, name)
		->out;
}

static void assert_shuffled_rows_match(const json_t *profile, int events)
{
	assert_int_equal(length_of(profile, "events"), 3 * events);
	for (int stage = 0; stage < 3; stage++) {
		for (int event = 0; event < events; event++) {
			json_t *row =
				event_row(profile, format("s%d", stage), format("e%d", event));

			assert_int_equal(count_of(row, "ranks"), 3);
			assert_int_equal(count_of(row, "calls"), 3);
			assert_real_equal(real_of(row, "flops"), 3 * (1000 * stage + event));
		}
	}
}

/* Not the questions to the name service, whose number depends on which rank is first. */
static const char *spied_messages(void)
{
	assert_quiet(run_shell("sed -Ei '/_name|[Ee]rrhandler|Iprobe|Comm_size/d' spy.log"));
	return spied_calls();
}

MPI_TEST(rows_match_by_name_and_more_events_take_no_more_calls)
{
	const char *calls;

	build_with_spy(mpi, "merging");
	assert_shuffled_rows_match(mpi_profile(mpi, 3, "./merging shuffled 2"), 2);
	calls = spied_messages();
	assert_contains(calls, " 2 PMPI_Sendrecv\n");
	assert_shuffled_rows_match(mpi_profile(mpi, 3, "./merging shuffled 300"), 300);
	assert_string_equal(spied_messages(), calls);
}

MPI_TEST(an_event_of_one_rank_in_12_is_shown_as_such)
{
	json_t *profile, *row;

	build_once(mpi, "merging");
	profile = mpi_profile(mpi, 12, "PROF_OUTPUT=run.json,run.txt ./merging lopsided");
	row = event_row(profile, "main", "X");
	assert_int_equal(count_of(row, "ranks"), 1);
	assert_int_equal(count_of(row, "slowest_rank"), 11);
	assert_real_equal(real_of(row, "flops"), 7);
	assert_int_equal(count_of(event_row(profile, "main", "common"), "ranks"), 11);
	assert_contains(text_row("slowest", "X"), " X 1/12 ");
}

static void assert_one_report_of_a_ring(const struct mpi *mpi, int ranks)
{
	const struct run *run;
	json_t *profile, *row, *peer;
	uint64_t senders = 0;
	size_t index;

	build_once(mpi, "merging");
	run = assert_success(mpi_run(mpi, ranks, "PROF_OUTPUT=stderr,run.json ./merging ring"));
	assert_string_equal(run->out, "");
	assert_ptr_equal(strstr(run->err, BANNER), run->err);
	assert_occurs(run->err, BANNER, 1);
	assert_contains(run->err, format(" %d ranks", ranks));
	assert_warnings(run, 0);
	assert_string_equal(list_folder("."), "merging run.json");

	profile = load_profile("run.json");
	row = event_row(profile, "main", "ring");
	assert_problems(profile, "");
	assert_int_equal(count_of(row, "ranks"), ranks);
	assert_real_equal(real_of(row, "flops"), ranks * (ranks + 1) / 2.0);
	assert_int_equal(count_of(totals(profile), "messages_sent"), ranks);
	assert_int_equal(count_of(totals(profile), "bytes_received"), (size_t)ranks * sizeof(int));
	assert_int_equal(length_of(profile, "peers"), ranks);
	json_array_foreach(member(profile, "peers"), index, peer)
	{
		assert_int_equal(count_of(peer, "to"),
				 (count_of(peer, "from") + 1) % (size_t)ranks);
		senders |= UINT64_C(1) << count_of(peer, "from");
	}
	assert_int_equal(senders, UINT64_MAX >> (64 - ranks));
}

/* So many take too long to start with a sanitizer. */
#if !SANITIZED
MPI_TEST_ON(sixty_four_ranks_give_one_file_and_one_banner, openmpi)
{
	assert_one_report_of_a_ring(mpi, 64);
}
#endif

MPI_TEST_ON(five_ranks_give_one_file_and_one_banner, mpich)
{
	assert_one_report_of_a_ring(mpi, 5);
}

/* Reads the number that each rank printed, in rising order. */
static void read_numbers(const struct run *run, double *numbers, size_t count)
{
	char *text;

	assert_occurs(assert_success(run)->out, "\n", count);
	write_file("numbers", run->out);
	text = format("%s", run_shell("LC_ALL=C sort -n numbers")->out);
	for (size_t i = 0; i < count; i++)
		numbers[i] = strtod(text, &text);
}

MPI_TEST(an_event_that_spans_the_run_reads_about_100_percent)
{
	double queried[4], share;
	json_t *profile, *row;

	build_once(mpi, "merging");
	read_numbers(mpi_run(mpi, 4, "PROF_OUTPUT=run.json,run.txt,run.csv ./merging spanning"),
		     queried, 4);
	profile = load_profile("run.json");
	row = event_row(profile, "main", "all");
	share = real_of(row, "max_thread_s") / real_of(profile, "elapsed_s");

	/* Wide, as a rank may wait for a core; a sum over ranks would give 400%. */
	assert_true(share > 0.5 && share <= 1);
	assert_true(queried[0] > 0.5 && queried[3] <= 1);
	assert_true(real_of(row, "time_s") >= 4 * 0.29);
	assert_contains(text_row("of run", "all"), format(" %.1f%% ", 100 * share));
	assert_real_equal(strtod(run_shell("awk -F, 'NR == 1 { while ($++i != \"max_thread_s\"); }"
					   " $2 == \"all\" { print $i }' run.csv")
					 ->out,
				 NULL),
			  real_of(row, "max_thread_s"));
}

MPI_TEST(the_spread_is_that_of_the_times_which_the_ranks_saw)
{
	/* A rank's clock is calibrated anew for the merge. */
	const double tolerance = 0.01;
	double own[3], mean;
	json_t *row;

	build_once(mpi, "merging");
	read_numbers(mpi_run(mpi, 4, "PROF_OUTPUT=run.json ./merging uneven"), own, 3);
	mean = (own[0] + own[1] + own[2]) / 3;
	row = event_row(load_profile("run.json"), "main", "work");
	assert_int_equal(count_of(row, "ranks"), 3);
	assert_int_equal(count_of(row, "calls"), 5);
	/* Rank 2 took longer, but only by waiting. */
	assert_int_equal(count_of(row, "slowest_rank"), 3);
	assert_near(real_of(row, "min_rank_s"), own[0], tolerance);
	assert_near(real_of(row, "mean_rank_s"), mean, tolerance);
	assert_near(real_of(row, "max_rank_s"), own[2], tolerance);
	assert_near(real_of(row, "imbalance"), own[2] / mean, tolerance);
}

MPI_TEST(a_skipped_stop_gives_one_warning_whichever_ranks_skip_it)
{
	build_once(mpi, "merging");
	for (int first = 0; first <= 2; first += 2) {
		const struct run *run = mpi_run(
			mpi, 3, format("PROF_OUTPUT=run.json ./merging skipping %d", first));
		json_t *profile = load_profile("run.json");

		assert_warnings(assert_success(run), 1);
		assert_contains(run->err, "left_open \"step\"");
		assert_contains(run->err, "5 re-entries");
		assert_contains(run->err, "merging.c:");
		assert_problems(profile, format("left_open:step=%d", 3 - first));
		assert_true(has_flag(event_row(profile, "main", "step"), "misused"));
	}
}

MPI_TEST(callbacks_handlers_and_pending_receives_are_not_disturbed)
{
	json_t *profile;
	const struct run *run;

	build_once(mpi, "merging");
	run = assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=run.json ./merging attributes"));
	assert_string_equal(
		run->out, "copied\nerror handled\ncleaned up\ncopied\nerror handled\ncleaned up\n");
	assert_warnings(run, 0);
	profile = load_profile("run.json");
	assert_int_equal(calls_in(profile, "main", "cleanup"), 2);
	assert_int_equal(count_of(totals(profile), "messages_received"), 4);
}

static void assert_share_of_mpi(const struct mpi *mpi, uint64_t threads)
{
	json_t *profile = mpi_profile(mpi, 2,
				      format("PROF_OUTPUT=run.json,run.txt OMP_WAIT_POLICY=passive "
					     "OMP_NUM_THREADS=%d ./hybrid",
					     (int)threads));
	double share = 100 * real_of(totals(profile), "mpi_time_s") /
		       real_of(json_array_get(member(profile, "stages"), 0), "sum_rank_s");

	assert_int_equal(count_of(event_row(profile, "main", "kernel"), "threads"), 2 * threads);
	assert_true(fabs(strtod(run_shell("sed -n 's/^MPI: //p' run.txt")->out, NULL) - share) <
		    0.06);
}

MPI_TEST(the_share_of_mpi_is_of_the_ranks_time_however_many_threads_they_have)
{
	mpi_build(mpi, "hybrid", "-fopenmp -lprof");
	assert_share_of_mpi(mpi, 1);
	assert_share_of_mpi(mpi, 8);
}

/* Its sanitizers have another runtime than the archive's. */
#if !SANITIZED
HEAVY_TEST(and_so_it_is_with_clangs_teams)
{
	require_command(openmpi.cc);
	require_command("clang");
	setenv("OMPI_CC", "clang", 1);
	mpi_build(&openmpi, "hybrid", "-fopenmp -lprof");
	unsetenv("OMPI_CC");
	assert_share_of_mpi(&openmpi, 8);
}
#endif
