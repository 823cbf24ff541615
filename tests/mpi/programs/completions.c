/* SPDX-License-Identifier: MIT */
/* Every way to complete a request. Rank 1 of 2 receives, and only its calls are in events. */
#include <stdbool.h>

#include "cases.h"

enum {
	MOST = 300,
	OTHERS = 3,
	NEVER_SENT = 9999
};

static int rank, out[MOST], in[MOST][MOST];
static MPI_Comm world;
static MPI_Request requests[MOST + OTHERS];
static MPI_Status statuses[MOST + OTHERS];

/* Each completes the first `count` requests, with these statuses unless that is NULL. */
typedef void completion(int count, MPI_Status *results);

#define ONE(results, i) ((results) ? &(results)[i] : MPI_STATUS_IGNORE)
#define ALL(results) ((results) ? (results) : no_statuses)

static void wait_each(int count, MPI_Status *results)
{
	for (int i = 0; i < count; i++)
		MPI_Wait(&requests[i], ONE(results, i));
}

static void test_each(int count, MPI_Status *results)
{
	for (int i = 0, done; i < count; i += done)
		MPI_Test(&requests[i], &done, ONE(results, i));
}

static void look_at_each(int count, MPI_Status *results)
{
	for (int i = 0, done; i < count; i += done)
		MPI_Request_get_status(requests[i], &done, ONE(results, i));
}

static void wait_all(int count, MPI_Status *results)
{
	MPI_Waitall(count, requests, ALL(results));
}

static void test_all(int count, MPI_Status *results)
{
	for (int done = 0; !done;)
		MPI_Testall(count, requests, &done, ALL(results));
}

static void wait_any(int count, MPI_Status *results)
{
	for (int index = 0; index != MPI_UNDEFINED;)
		MPI_Waitany(count, requests, &index, ONE(results, 0));
}

static void test_any(int count, MPI_Status *results)
{
	for (int index = 0, done = 0; !done || index != MPI_UNDEFINED;)
		MPI_Testany(count, requests, &index, &done, ONE(results, 0));
}

static void wait_some(int count, MPI_Status *results)
{
	for (int done = 0, indices[MOST + OTHERS]; done != MPI_UNDEFINED;)
		MPI_Waitsome(count, requests, &done, indices, ALL(results));
}

static void test_some(int count, MPI_Status *results)
{
	for (int done = 0, indices[MOST + OTHERS]; done != MPI_UNDEFINED;)
		MPI_Testsome(count, requests, &done, indices, ALL(results));
}

static void send_ints(int count, int tag)
{
	MPI_Send(out, count, MPI_INT, 1, tag, world);
}

/* Messages of 1 to `count` ints, behind a null request, an inactive one and a send. */
static void receive_with(const char *name, completion *complete, int count, MPI_Status *results)
{
	if (rank == 0) {
		MPI_Recv(in, 1, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
		for (int i = count; i > 0; i--)
			send_ints(i, i);
		return;
	}
	requests[0] = MPI_REQUEST_NULL;
	MPI_Recv_init(in, 1, MPI_INT, 0, NEVER_SENT, world, &requests[1]);
	CASE("posting", {
		for (int i = 0; i < count; i++)
			MPI_Irecv(in[i], MOST, MPI_INT, 0, i + 1, world, &requests[OTHERS + i]);
	});
	MPI_Isend(out, 1, MPI_INT, 0, 0, world, &requests[2]);
	CASE(name, complete(OTHERS + count, results));
	CASE("waiting again", wait_all(OTHERS + count, NULL));
	MPI_Request_free(&requests[1]);
}

static void in_every_way(const char *name, completion *complete)
{
	receive_with(joined(name, ", few"), complete, 3, statuses);
	receive_with(joined(name, ", few, ignored"), complete, 3, NULL);
	receive_with(joined(name, ", many"), complete, 14, statuses);
	receive_with(joined(name, ", many, ignored"), complete, MOST, NULL);
}

static void too_early(void)
{
	int done, index;

	if (rank == 0) {
		meet();
		send_ints(5, 0);
		return;
	}
	MPI_Irecv(in, MOST, MPI_INT, 0, 0, world, requests);
	CASE("too early", {
		MPI_Test(requests, &done, statuses);
		MPI_Testall(1, requests, &done, statuses);
		MPI_Testany(1, requests, &index, &done, statuses);
		MPI_Testsome(1, requests, &done, &index, statuses);
		MPI_Request_get_status(requests[0], &done, statuses);
	});
	meet();
	CASE("in time", MPI_Wait(requests, statuses));
}

static void cancelled(void)
{
	int is_cancelled;

	if (rank == 0) {
		meet();
		send_ints(6, 0);
		return;
	}
	CASE("cancelled", {
		MPI_Irecv(in[0], MOST, MPI_INT, 0, NEVER_SENT, world, &requests[0]);
		MPI_Recv_init(in[1], MOST, MPI_INT, 0, 0, world, &requests[1]);
		MPI_Start(&requests[1]);
		MPI_Cancel(&requests[0]);
		MPI_Cancel(&requests[1]);
		MPI_Wait(&requests[0], statuses);
		MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
	});
	MPI_Test_cancelled(statuses, &is_cancelled);
	CHECK(is_cancelled);
	meet();
	CASE("started again", {
		MPI_Start(&requests[1]);
		MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
		MPI_Request_free(&requests[1]);
	});
}

static void await_unseen(MPI_Request request)
{
	for (int done = 0; !done;)
		PMPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
}

static void freed(void)
{
	if (rank == 0) {
		send_ints(7, 0);
		meet();
		send_ints(8, 0);
		return;
	}
	MPI_Irecv(in[0], MOST, MPI_INT, 0, 0, world, requests);
	await_unseen(requests[0]);
	CASE("freed when done", MPI_Request_free(requests));
	MPI_Irecv(in[0], MOST, MPI_INT, 0, 0, world, requests);
	CASE("freed too soon", MPI_Request_free(requests));
	meet();
}

/* Of three receives, the second is too short and the third may still be pending. */
static void one_fails(const char *name, bool persistent, int (*complete)(void))
{
	if (rank == 0) {
		send_ints(2, 0);
		send_ints(10, 1);
		PMPI_Send(out, 0, MPI_INT, 1, NEVER_SENT, world);
		meet();
		send_ints(4, 2);
		return;
	}
	for (int i = 0; i < 3; i++)
		(persistent ? MPI_Recv_init : MPI_Irecv)(in[i], 5, MPI_INT, 0, i, world,
							 &requests[i]);
	if (persistent)
		MPI_Startall(3, requests);
	PMPI_Recv(in[3], 0, MPI_INT, 0, NEVER_SENT, world, MPI_STATUS_IGNORE);
	CASE(name, {
		CHECK(complete() != MPI_SUCCESS);
		wait_each(3, NULL);
	});
	for (int i = 0; i < 3; i++)
		if (requests[i] != MPI_REQUEST_NULL)
			CASE(name, MPI_Request_free(&requests[i]));
}

static int fail_in_wait(void)
{
	meet();
	return MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

static int fail_in_waitany(void)
{
	int index;

	meet();
	return MPI_Waitany(1, &requests[1], &index, statuses);
}

static int fail_in_waitall(void)
{
	meet();
	return MPI_Waitall(3, requests, statuses);
}

static int fail_in_waitall_ignored(void)
{
	meet();
	return MPI_Waitall(3, requests, no_statuses);
}

static int fail_in_waitsome(void)
{
	int done, indices[3], result = MPI_Waitsome(3, requests, &done, indices, statuses);

	meet();
	return result;
}

/* MPICH gives the error at once, and completes the first request although the flag is false. */
static int fail_in_testall(void)
{
	int done, result = MPI_Testall(3, requests, &done, statuses);

	meet();
	while (result == MPI_SUCCESS && !done)
		result = MPI_Testall(3, requests, &done, statuses);
	return result;
}

static void errors(void)
{
	MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
	one_fails("error in Wait", false, fail_in_wait);
	one_fails("error in Wait, persistent", true, fail_in_wait);
	one_fails("error in Waitany", false, fail_in_waitany);
	one_fails("error in Waitall", false, fail_in_waitall);
	one_fails("error in Waitall, ignored", false, fail_in_waitall_ignored);
	one_fails("error in Waitsome", false, fail_in_waitsome);
	one_fails("error in Testall", false, fail_in_testall);
	CASE("bad arguments", {
		CHECK(MPI_Send(out, 1, MPI_INT, 2, 0, world) != MPI_SUCCESS);
		CHECK(MPI_Isend(out, 1, MPI_DATATYPE_NULL, 0, 0, world, requests) != MPI_SUCCESS);
		CHECK(MPI_Recv(in, -1, MPI_INT, 0, 0, world, statuses) != MPI_SUCCESS);
		CHECK(MPI_Bcast(out, 1, MPI_INT, 2, world) != MPI_SUCCESS);
	});
}

/*
 * Receives and sends, ordinary and persistent, among holes. The program moves them between calls,
 * and the receives are for 1 to MOST / 3 ints.
 */
static void shuffled(const char *name, bool is_wait)
{
	int index = 0, done = 1, last = MOST - 1;

	for (int i = 0, ints = 1; i < MOST; i += 3, ints++) {
		(i % 2 ? MPI_Recv_init : MPI_Irecv)(in[i], MOST, MPI_INT, 0, i, MPI_COMM_SELF,
						    &requests[i]);
		if (i % 2)
			MPI_Start(&requests[i]);
		requests[i + 1] = MPI_REQUEST_NULL;
		MPI_Issend(out, ints, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i + 2]);
	}
	while (!done || index != MPI_UNDEFINED) {
		MPI_Request moved = requests[last];

		requests[last] = requests[last * 7 % MOST];
		requests[last * 7 % MOST] = moved;
		last = (last + 101) % MOST;
		if (is_wait)
			CASE(name, MPI_Waitany(MOST, requests, &index, MPI_STATUS_IGNORE));
		else
			CASE(name, MPI_Testany(MOST, requests, &index, &done, MPI_STATUS_IGNORE));
	}
	for (int i = 0; i < MOST; i++)
		if (requests[i] != MPI_REQUEST_NULL)
			CASE(name, MPI_Request_free(&requests[i]));
}

static int query_nothing(void *state, MPI_Status *status)
{
	(void)state;
	status->MPI_SOURCE = 0;
	MPI_Status_set_cancelled(status, 0);
	return MPI_Status_set_elements(status, MPI_BYTE, 1);
}

static int free_nothing(void *state)
{
	(void)state;
	return MPI_SUCCESS;
}

static int cancel_nothing(void *state, int is_complete)
{
	(void)state, (void)is_complete;
	return MPI_SUCCESS;
}

/*
 * Two neighbours in a long array are too short. Requests that prof does not see made may then get
 * their handles.
 */
static void two_of_many_fail(void)
{
	int index = 0, failures = 0;

	if (rank == 0) {
		for (int i = 0; i < MOST; i++)
			send_ints(i / 2 == 50 ? 2 : 1, i);
		return;
	}
	for (int i = 0; i < MOST; i++)
		MPI_Irecv(in[i], 1, MPI_INT, 0, i, world, &requests[i]);
	await_unseen(requests[MOST - 1]);
	CASE("errors among many", {
		while (index != MPI_UNDEFINED)
			failures += MPI_Waitany(MOST, requests, &index, statuses) != MPI_SUCCESS;
		for (int i = 0; i < MOST; i++) {
			MPI_Grequest_start(query_nothing, free_nothing, cancel_nothing, NULL,
					   &requests[i]);
			MPI_Grequest_complete(requests[i]);
		}
		wait_any(MOST, NULL);
	});
	CHECK(failures > 0);
}

/* Its handle may be that of the receive before it, which prof did not see complete. */
static void made_unseen(void)
{
	MPI_Request request;

	MPI_Irecv(in, 1, MPI_INT, rank, 0, world, &request);
	PMPI_Send(out, 1, MPI_INT, rank, 0, world);
	PMPI_Wait(&request, MPI_STATUS_IGNORE);
	PMPI_Send_init(out, 1, MPI_INT, rank, 0, world, &request);
	CASE("made unseen", {
		MPI_Start(&request);
		PMPI_Recv(in, 1, MPI_INT, rank, 0, world, MPI_STATUS_IGNORE);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		MPI_Request_free(&request);
	});
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	world = MPI_COMM_WORLD;
	rank = rank_of(2);
	in_every_way("Wait", wait_each);
	in_every_way("Test", test_each);
	in_every_way("Request_get_status", look_at_each);
	in_every_way("Waitall", wait_all);
	in_every_way("Testall", test_all);
	in_every_way("Waitany", wait_any);
	in_every_way("Testany", test_any);
	in_every_way("Waitsome", wait_some);
	in_every_way("Testsome", test_some);
	too_early();
	cancelled();
	made_unseen();
	if (rank == 1) {
		shuffled("Waitany, shuffled", true);
		shuffled("Testany, shuffled", false);
	}
	errors();
	two_of_many_fail();
	freed();
	meet();
	return MPI_Finalize();
}
