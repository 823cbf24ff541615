/* SPDX-License-Identifier: MIT */
/* Point-to-point calls. Most of the messages are ints, of 4 bytes each. */
#include "mpi/traffic.h"

static void check_send_modes(const json_t *profile)
{
	assert_traffic(profile, "Send", passed(1, 4));
	assert_traffic(profile, "Bsend", passed(1, 8));
	assert_traffic(profile, "Ssend", passed(1, 12));
	assert_traffic(profile, "Rsend", passed(1, 16));
	assert_traffic(profile, "Isend", passed(1, 20));
	assert_traffic(profile, "Ibsend", passed(1, 24));
	assert_traffic(profile, "Issend", passed(1, 28));
	assert_traffic(profile, "Irsend", passed(1, 32));
	assert_traffic(profile, "Send_init", passed(5, 5 * 36));
	assert_traffic(profile, "Bsend_init", passed(5, 5 * 40));
	assert_traffic(profile, "Ssend_init", passed(5, 5 * 44));
	assert_traffic(profile, "Rsend_init", passed(5, 5 * 48));
}

static void check_exchanges(const json_t *profile)
{
	assert_traffic(profile, "Sendrecv", passed(2, 8 + 12));
	assert_traffic(profile, "Sendrecv_replace", passed(2, 2 * 24));
	assert_traffic(profile, "Sendrecv to itself", passed(2, 2 * 4));
	assert_traffic(profile, "Sendrecv at an edge", passed(1, 28));
	assert_traffic(profile, "Sendrecv_replace at an edge", passed(1, 32));
}

static void check_receives(const json_t *profile)
{
	assert_traffic(profile, "short receive", passed(1, 12));
	assert_traffic(profile, "ignored status", passed(1, 16));
	assert_traffic(profile, "empty message", passed(1, 0));
	assert_traffic(profile, "probes", "");
	assert_traffic(profile, "Mrecv", "received 1/36");
	assert_traffic(profile, "Imrecv", "");
	assert_traffic(profile, "wait for Imrecv", "received 1/40");
	assert_traffic(profile, "null process", "");
	assert_traffic(profile, "gaps", passed(1, 2 * 24));
	assert_traffic(profile, "part of a type", passed(1, 28));
	assert_traffic(profile, "freed type", passed(1, 3 * 24));
}

/* MPICH's status does not tell what MPI_Isendrecv received. */
static void check_mpi_4(const struct mpi *mpi, const json_t *profile)
{
	assert_traffic(profile, "partitioned", passed(5, 5 * 48));
	assert_traffic(profile, "Isendrecv", mpi == &mpich ? "sent 2/20" : passed(2, 20));
	assert_traffic(profile, "Isendrecv_replace", mpi == &mpich ? "sent 2/48" : passed(2, 48));
	assert_problems(profile, mpi == &mpich ? "uncounted:MPI_Isendrecv=4" : "");
}

SIZED_TEST(every_send_and_receive_counts_once, "messages", 2)
{
	check_send_modes(profile);
	check_exchanges(profile);
	check_receives(profile);
	if (has_mpi_4(mpi))
		check_mpi_4(mpi, profile);
	else
		assert_problems(profile, "");
}

static void check_waits_and_tests(const json_t *profile)
{
	static const char *const calls[] = {"Wait",    "Test",     "Request_get_status",
					    "Waitall", "Testall",  "Waitany",
					    "Testany", "Waitsome", "Testsome"};

	/* N messages of 1 to N ints have 2 N (N + 1) bytes. */
	for (size_t i = 0; i < LENGTH(calls); i++) {
		assert_traffic(profile, format("%s, few", calls[i]), "received 3/24");
		assert_traffic(profile, format("%s, few, ignored", calls[i]), "received 3/24");
		assert_traffic(profile, format("%s, many", calls[i]), "received 14/420");
		assert_traffic(profile, format("%s, many, ignored", calls[i]),
			       "received 300/180600");
	}
	assert_traffic(profile, "Waitany, shuffled", "received 100/20200");
	assert_traffic(profile, "Testany, shuffled", "received 100/20200");
	assert_traffic(profile, "posting", "");
	assert_traffic(profile, "waiting again", "");
	assert_traffic(profile, "too early", "");
	assert_traffic(profile, "in time", "received 1/20");
}

static void check_errors(const json_t *profile)
{
	static const char *const calls[] = {"Wait",    "Wait, persistent", "Waitany",
					    "Waitall", "Waitall, ignored", "Waitsome",
					    "Testall"};

	for (size_t i = 0; i < LENGTH(calls); i++)
		assert_traffic(profile, format("error in %s", calls[i]), "received 2/24");
	assert_traffic(profile, "errors among many", "received 298/1192");
	assert_traffic(profile, "bad arguments", "");
}

MPI_TEST(a_receive_counts_where_it_completes)
{
	const json_t *profile = profile_cases(mpi, 2, "completions", "");

	check_waits_and_tests(profile);
	check_errors(profile);
	assert_traffic(profile, "cancelled", "");
	assert_traffic(profile, "started again", "received 1/24");
	assert_traffic(profile, "freed when done", "received 1/28");
	assert_traffic(profile, "freed too soon", "");
	assert_traffic(profile, "made unseen", "");
	assert_problems(profile, "uncounted:MPI_Request_free=1 uncounted:MPI_Start=2");
}

MPI_TEST(a_message_over_2_gib_keeps_its_size)
{
	const json_t *profile = profile_cases(mpi, 2, "huge", "");

	assert_string_equal(traffic_of(totals(profile)), passed(1, (UINT64_C(1) << 31) + 8));
	assert_string_equal(peers_of(profile), "0>1 1/2147483656");
	assert_string_equal(message_sizes_of(profile), "[[2147483648,1]]");
}

MPI_TEST(peers_are_world_ranks_and_sizes_fall_into_buckets)
{
	const json_t *profile = profile_cases(mpi, 3, "peers", "");

	assert_problems(profile, "");
	assert_string_equal(
		peers_of(profile),
		"0>1 2/1000, 0>2 1/4096, 1>0 2/16, 1>2 1/1007, 2>0 2/48, 2>1 3/6, 2>2 1/1");
	assert_string_equal(message_sizes_of(profile),
			    "[[0,1],[1,1],[2,3],[8,3],[40,1],[992,2],[4096,1]]");
	assert_string_equal(traffic_of(totals(profile)), passed(12, 6174));
}

MPI_TEST(threads_count_their_own_messages)
{
	const json_t *profile = profile_cases(mpi, 2, "threaded", "");

	assert_problems(profile, "");
	for (unsigned thread = 0; thread < 4; thread++)
		assert_traffic(profile, format("thread %u", thread),
			       passed(1000, 4000 * (thread + 1)));
	assert_traffic(profile, "handed over", passed(4000, 40000));
	assert_traffic(profile, "posted by another thread", "received 8/32");
	assert_string_equal(traffic_of(totals(profile)), passed(4008, 40032));
	assert_string_equal(peers_of(profile), "0>1 2004/20016, 1>0 2004/20016");
	assert_int_equal(count_of(event_row(profile, "main", "MPI_Isend"), "threads"), 8);
}

static void check_nesting(const json_t *profile)
{
	assert_traffic(profile, "outer", passed(3, 2 + 4 + 8));
	assert_traffic(profile, "inner", passed(2, 4 + 8));
	assert_traffic(profile, "first", passed(2, 16 + 32));
	assert_traffic(profile, "second", passed(2, 32 + 64));
	assert_int_equal(count_of(tree_node(profile, "main", "outer/inner/MPI_Send"), "calls"), 2);
	assert_near(real_of(event_row(profile, "main", "inner"), "mpi_time_s"),
		    real_of(tree_node(profile, "main", "outer/inner/MPI_Send"), "time_s") +
			    real_of(tree_node(profile, "main", "outer/inner/MPI_Recv"), "time_s"),
		    0.01);
}

static void check_stages(const json_t *profile)
{
	assert_traffic(profile, "around a stage", passed(2, 3 + 5));
	assert_string_equal(traffic_of(event_row(profile, "solve", "in a stage")), passed(1, 5));
	assert_string_equal(traffic_of(event_row(profile, "solve", "MPI_Send")), "sent 2/8");
	assert_string_equal(traffic_of(stage_row(profile, "solve")), passed(2, 3 + 5));
	assert_string_equal(traffic_of(stage_row(profile, "main")),
			    "sent 11/159 received 11/159 collectives 2/6 reductions 2");
}

static void check_switches(const json_t *profile)
{
	assert_int_equal(calls_in(profile, "main", "warm-up"), 0);
	assert_traffic(profile, "across a reset", passed(1, 1));
	assert_traffic(profile, "Pcontrol", passed(1, 6));
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 0);
	assert_traffic(profile, "prepared in a pause", passed(1, 7));
	assert_int_equal(calls_in(profile, "main", "hidden"), 0);
	assert_traffic(profile, "around a hidden event", passed(1, 9));
	assert_int_equal(calls_in(profile, "main", "MPI_Allreduce"), 0);
	assert_traffic(profile, "calls off",
		       "sent 1/10 received 1/10 collectives 2/6 reductions 2");
}

MPI_TEST(traffic_goes_to_each_open_event_that_records)
{
	const json_t *profile = profile_cases(mpi, 2, "charging", "");

	check_nesting(profile);
	check_stages(profile);
	check_switches(profile);
	assert_string_equal(peers_of(profile), "0>1 13/167");
	assert_lacks(message_sizes_of(profile), "[3968,");
	assert_problems(profile, "overlap:first=2");
}

MPI_TEST(a_receive_counts_although_another_thread_has_its_handle_by_then)
{
	json_t *profile;

	assert_quiet(mpi_compile(mpi, "mpicc",
				 "-DLIBRARY -fPIC -shared -o layer.so " MPI_PROGRAMS "reused.c"));
	mpi_build(mpi, "reused", "-lprof ./layer.so");
	profile = mpi_profile(mpi, 1, "./reused");
	assert_traffic(profile, "first", "received 1/4");
	assert_traffic(profile, "second", "received 1/12");
}
