/* SPDX-License-Identifier: MIT */
/* The waiting and each rank's times in a real job, merged by the job or afterwards. */
#include "build_once.h"

#define PROF "'" BUILD_DIR "/bin/prof'"

enum {
	RANKS = 3,
	STEPS = 10,
};

/* A profile leaves it out where it is 0. */
static double wait_of(const json_t *row)
{
	return json_object_get(row, "mpi_wait_s") ? real_of(row, "mpi_wait_s") : 0;
}

static void assert_waiting_is_part_of_mpi(const json_t *profile)
{
	json_t *reduce = event_row(profile, "main", "MPI_Allreduce");
	json_t *pass = event_row(profile, "main", "MPI_Sendrecv");
	json_t *exchange = event_row(profile, "main", "exchange");
	const json_t *rows[] = {reduce, exchange, stage_row(profile, "main"), totals(profile)};

	assert_int_equal(count_of(reduce, "calls"), RANKS * STEPS);
	for (size_t i = 0; i < LENGTH(rows); i++) {
		assert_true(real_of(rows[i], "mpi_wait_s") > 0);
		assert_true(real_of(rows[i], "mpi_wait_s") <= real_of(rows[i], "mpi_time_s"));
	}
	assert_true(wait_of(pass) <= real_of(pass, "mpi_time_s"));
	/* Each time is rounded on its way from ticks. */
	assert_near(wait_of(exchange), wait_of(reduce) + wait_of(pass), 1e-4);
	assert_near(wait_of(tree_node(profile, "main", "exchange/MPI_Allreduce")), wait_of(reduce),
		    1e-4);
	assert_null(json_object_get(event_row(profile, "main", "compute"), "mpi_wait_s"));
}

static json_t *bin_of(const json_t *owner, size_t rank)
{
	json_t *by_rank = member(owner, "by_rank");
	json_t *bin = json_array_get(member(by_rank, "bins"), rank);

	assert_int_equal(count_of(by_rank, "bin_ranks"), 1);
	assert_int_equal(length_of(by_rank, "bins"), RANKS);
	assert_int_equal(count_of(bin, "rank"), rank);
	assert_true(real_of(bin, "outside_mpi_s") <= real_of(bin, "time_s"));
	return bin;
}

static double sum_over_ranks(const json_t *row, const char *key)
{
	double sum = 0;

	for (size_t rank = 0; rank < RANKS; rank++)
		sum += real_of(bin_of(row, rank), key);
	return sum;
}

static void assert_every_rank_is_kept(const json_t *profile)
{
	json_t *compute = event_row(profile, "main", "compute");
	json_t *reduce = event_row(profile, "main", "MPI_Allreduce");
	const json_t *rows[] = {compute, reduce, event_row(profile, "main", "exchange"),
				stage_row(profile, "main")};
	char host[256] = "";

	assert_return_code(gethostname(host, sizeof host - 1), errno);
	for (size_t rank = 0; rank < RANKS; rank++)
		assert_string_equal(text_of(bin_of(profile, rank), "host"), host);
	for (size_t i = 0; i < LENGTH(rows); i++) {
		assert_near(sum_over_ranks(rows[i], "time_s"), real_of(rows[i], "sum_rank_s"),
			    1e-12);
		assert_near(sum_over_ranks(rows[i], "outside_mpi_s"),
			    real_of(rows[i], "sum_outside_mpi_s"), 1e-12);
	}
	assert_near(sum_over_ranks(compute, "outside_mpi_s"), real_of(compute, "time_s"), 1e-12);
}

static void assert_explained(const json_t *profile)
{
	assert_waiting_is_part_of_mpi(profile);
	assert_every_rank_is_kept(profile);
	assert_null(json_object_get(tree_node(profile, "main", "exchange/MPI_Allreduce"),
				    "wait_samples"));
}

MPI_TEST(a_job_has_its_waiting_and_every_rank_with_its_host)
{
	build_once(mpi, "merging");
	assert_explained(mpi_profile(mpi, RANKS, "./merging late"));
}

MPI_TEST(the_files_of_its_ranks_give_the_same_however_they_are_joined)
{
	json_t *part, *whole, *in_steps;

	if (!file_exists(BUILD_DIR "/bin/prof"))
		skip_for_lack_of("bin/prof");
	build_once(mpi, "merging");
	assert_quiet(mpi_run(mpi, RANKS, "PROF_MPI_MERGE=0 PROF_OUTPUT=%r.json ./merging late"));
	part = load_profile("0.json");
	assert_int_equal(
		length_of(tree_node(part, "main", "exchange/MPI_Allreduce"), "wait_samples"), 1);
	assert_null(json_object_get(event_row(part, "main", "MPI_Allreduce"), "mpi_wait_s"));

	assert_quiet(run_shell(PROF " report 0.json 1.json 2.json -o whole.json"));
	assert_success(run_shell(PROF " report 2.json 0.json -o two.json"));
	assert_quiet(run_shell(PROF " report 1.json two.json -o steps.json"));
	whole = load_profile("whole.json");
	in_steps = load_profile("steps.json");
	assert_explained(whole);
	assert_explained(in_steps);
	assert_real_equal(wait_of(totals(in_steps)), wait_of(totals(whole)));
	assert_true(json_equal(member(in_steps, "by_rank"), member(whole, "by_rank")));
}
