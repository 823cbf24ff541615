/* SPDX-License-Identifier: MIT */
/* Waiting apart from transfer, efficiency, and each rank's times. */
#include "report/jobs.h"
#include "support/json_details.h"

#define LARGE (1 << 20)

static void assert_waited_ms(const json_t *object, double ms)
{
	if (ms > 0)
		assert_near(real_of(object, "mpi_wait_s"), ms / 1e3, 0.001);
	else
		assert_true(real_of(object, "mpi_wait_s") < 1e-6);
}

/* The transfer takes from 1 to 3 ms, alike on both ranks. */
static void reduce_at_two_places(uint32_t rank, int step)
{
	double transfer_ms = 1 + step % 3;

	CALL("MPI_Allreduce", transfer_ms + (rank == 0 ? 5 : 0), PROFI_ROLE_COLLECTIVE, LARGE,
	     .parent = "fixed");
	CALL("MPI_Allreduce", 4 * transfer_ms + (rank == (uint32_t)step % 2 ? 2 : 0),
	     PROFI_ROLE_COLLECTIVE, LARGE, .parent = "moving");
	CALL("MPI_Allreduce", 9 * transfer_ms, PROFI_ROLE_COLLECTIVE, LARGE, .parent = "even");
}

TEST(each_place_in_the_tree_has_its_own_waiting)
{
	json_t *profile = json_of(job_of(reduce_at_two_places, 2, STEPS));

	assert_waited_ms(event_row(profile, "main", "fixed"), 100);
	assert_waited_ms(event_row(profile, "main", "moving"), 40);
	assert_waited_ms(event_row(profile, "main", "even"), 0);
	assert_waited_ms(tree_node(profile, "main", "moving/MPI_Allreduce"), 40);
	assert_waited_ms(event_row(profile, "main", "MPI_Allreduce"), 140);
	assert_waited_ms(stage_row(profile, "main"), 140);
	assert_waited_ms(totals(profile), 140);
}

static void reduce_two_sizes(uint32_t rank, int step)
{
	CALL("MPI_Allreduce", step % 10 == 9 ? 30 : 0.5 + rank, PROFI_ROLE_COLLECTIVE,
	     step % 10 == 9 ? LARGE : 8);
}

TEST(a_rare_large_call_among_small_ones_is_no_wait)
{
	assert_waited_ms(totals(json_of(job_of(reduce_two_sizes, 2, 200))), 180);
}

static uint32_t late_rank;

static void send_and_receive(uint32_t rank, int step)
{
	(void)step;
	CALL(rank ? "MPI_Send" : "MPI_Recv", rank == late_rank ? 1 : 6,
	     rank ? PROFI_ROLE_SEND : PROFI_ROLE_RECEIVE, LARGE, .parent = rank ? "give" : "take");
}

TEST(a_late_sender_or_receiver_shows_on_the_other_side)
{
	for (late_rank = 0; late_rank < 2; late_rank++) {
		json_t *profile = json_of(job_of(send_and_receive, 2, STEPS));

		assert_waited_ms(event_row(profile, "main", "take"), late_rank ? 100 : 0);
		assert_waited_ms(event_row(profile, "main", "give"), late_rank ? 0 : 100);
	}
}

static void overlapped_send(uint32_t rank, int step)
{
	(void)step;
	CALL(rank ? "MPI_Wait" : "MPI_Recv", rank ? 0.0002 : 1,
	     rank ? PROFI_ROLE_SEND : PROFI_ROLE_RECEIVE, LARGE);
}

static void either_half_transfers(uint32_t rank, int step)
{
	bool is_first = rank == (uint32_t)step % 2;

	CALL("MPI_Send", is_first ? 2 : 1, PROFI_ROLE_SEND, LARGE);
	CALL("MPI_Wait", is_first ? 1 : 2, PROFI_ROLE_RECEIVE, LARGE);
}

static void ping_pong(uint32_t rank, int step)
{
	(void)rank, (void)step;
	CALL("MPI_Send", 0.001, PROFI_ROLE_SEND, 8);
	CALL("MPI_Recv", 0.02, PROFI_ROLE_RECEIVE, 8);
}

TEST(transfer_and_latency_are_not_taken_for_waiting)
{
	assert_waited_ms(totals(json_of(job_of(overlapped_send, 2, STEPS))), 0);
	assert_waited_ms(totals(json_of(job_of(either_half_transfers, 2, STEPS))), 0);
	assert_waited_ms(totals(json_of(job_of(ping_pong, 2, STEPS))), 0);
}

static void root_in_another_event(uint32_t rank, int step)
{
	(void)step;
	CALL("MPI_Bcast", rank ? 11 : 1, PROFI_ROLE_COLLECTIVE, LARGE,
	     .parent = rank ? "solve" : "read");
}

TEST(the_late_rank_may_be_in_another_event)
{
	assert_waited_ms(
		event_row(json_of(job_of(root_in_another_event, 3, STEPS)), "main", "solve"), 400);
}

TEST(one_rank_alone_does_not_know_its_waiting)
{
	json_t *profile = json_of(rank_of(reduce_at_two_places, 0, 2, STEPS));

	assert_null(json_object_get(totals(profile), "mpi_wait_s"));
	assert_null(json_object_get(event_row(profile, "main", "fixed"), "mpi_wait_s"));
	assert_lacks(words_of(rank_of(reduce_at_two_places, 0, 2, STEPS)), "waiting");
}

static void two_stages(uint32_t rank, int step)
{
	(void)step;
	CALL("work", rank == 2 ? 40 : 10);
	CALL("MPI_Barrier", rank == 2 ? 10 : 40, PROFI_ROLE_COLLECTIVE);
	CALL("MPI_Alltoall", 5, PROFI_ROLE_COLLECTIVE, .stage = "transpose");
	CALL("pack", 45, .stage = "transpose");
}

static void assert_efficiency(const json_t *object, double load_balance, double communication)
{
	const json_t *efficiency = member(object, "efficiency");

	assert_near(real_of(efficiency, "load_balance"), load_balance, 0.001);
	assert_near(real_of(efficiency, "communication"), communication, 0.001);
	assert_near(real_of(efficiency, "parallel"), load_balance * communication, 0.001);
}

TEST(efficiency_is_given_for_the_run_and_each_stage)
{
	struct profi_profile *job = job_of(two_stages, 4, STEPS);
	json_t *profile = json_of(job);

	assert_efficiency(profile, 62.5 / 85, 0.85);
	assert_efficiency(stage_row(profile, "main"), 17.5 / 40, 0.8);
	assert_efficiency(stage_row(profile, "transpose"), 1, 0.9);
	assert_contains(words_of(job), "% = load balance 74% x communication 85%\n");
	assert_contains(words_of(job), "efficiency 90%\n");
}

TEST(the_slowest_rank_is_never_one_that_waited_and_blank_where_all_are_alike)
{
	json_t *profile = json_of(job_of(two_stages, 4, STEPS));

	assert_int_equal(count_of(stage_row(profile, "main"), "slowest_rank"), 2);
	assert_int_equal(count_of(event_row(profile, "main", "work"), "slowest_rank"), 2);
	assert_true(json_is_null(
		json_object_get(event_row(profile, "main", "MPI_Barrier"), "slowest_rank")));
	assert_true(json_is_null(json_object_get(stage_row(profile, "transpose"), "slowest_rank")));
}

static const json_t *bin_of(const json_t *object, size_t position)
{
	return json_array_get(member(member(object, "by_rank"), "bins"), position);
}

TEST(each_rank_has_its_times_and_its_host)
{
	json_t *profile = json_of(job_of(two_stages, 4, STEPS));

	assert_string_equal(text_of(bin_of(profile, 3), "host"), "b");
	assert_near(real_of(bin_of(profile, 2), "outside_mpi_s"), 1.7, 1e-9);
	assert_near(real_of(bin_of(stage_row(profile, "main"), 1), "outside_mpi_s"), 0.2, 1e-9);
	assert_near(real_of(bin_of(event_row(profile, "main", "MPI_Barrier"), 2), "time_s"), 0.2,
		    1e-9);
	profile = json_of(job_of(reduce_at_two_places, 2, 3));
	assert_near(real_of(bin_of(tree_node(profile, "main", "fixed/MPI_Allreduce"), 0), "time_s"),
		    0.021, 1e-9);
}

static void many_events(uint32_t rank, int step)
{
	CALL(format("%d", step), rank == 2345 ? 3 * (step + 1) : step + 1);
}

TEST(past_1024_ranks_neighbours_share_a_bin_and_only_leading_events_have_any)
{
	json_t *profile = json_of(job_of(many_events, 2500, 1));
	const json_t *bin = bin_of(event_row(profile, "main", "0"), 2345 / 4);

	assert_int_equal(length_of(member(profile, "by_rank"), "bins"), 625);
	assert_int_equal(count_of(bin, "rank"), 2345);
	assert_int_equal(count_of(bin, "ranks"), 4);
	assert_near(real_of(bin, "min_time_s"), 0.001, 1e-9);
	assert_near(real_of(bin, "max_time_s"), 0.003, 1e-9);
	profile = json_of(job_of(many_events, 2, 40));
	assert_non_null(json_object_get(event_row(profile, "main", "8"), "by_rank"));
	assert_null(json_object_get(event_row(profile, "main", "7"), "by_rank"));
}
