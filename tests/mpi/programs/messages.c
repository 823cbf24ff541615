/* SPDX-License-Identifier: MIT */
/* Every way to send and to receive. Of 2 ranks, 0 sends and 1 receives unless both do. */
#include "cases.h"

enum {
	ROOM = 100,
	STARTS = 5
};

typedef int blocking_send(const void *, count_t, MPI_Datatype, int, int, MPI_Comm);
typedef int request_send(const void *, count_t, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static int rank, out[ROOM], in[ROOM];
static MPI_Comm world;

/* The receive is posted first, as the ready mode needs. */
static void receive_ready(int count)
{
	MPI_Request request;

	in[count - 1] = -1;
	SIZED(Irecv)(in, ROOM, MPI_INT, 0, 0, world, &request);
	meet();
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	CHECK(in[count - 1] == count - 1);
}

static void blocking(blocking_send *send, int count)
{
	if (rank == 1) {
		receive_ready(count);
		return;
	}
	meet();
	send(out, count, MPI_INT, 1, 0, world);
}

static void posted(request_send *send, int count)
{
	MPI_Request request;

	if (rank == 1) {
		receive_ready(count);
		return;
	}
	meet();
	send(out, count, MPI_INT, 1, 0, world, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void persistent(request_send *send, int count)
{
	MPI_Request request;

	if (rank == 0)
		send(out, count, MPI_INT, 1, 0, world, &request);
	else
		SIZED(Recv_init)(in, ROOM, MPI_INT, 0, 0, world, &request);
	for (int i = 0; i < STARTS; i++) {
		if (rank == 0)
			meet();
		if (i % 2)
			MPI_Start(&request);
		else
			MPI_Startall(1, &request);
		if (rank == 1)
			meet();
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	MPI_Request_free(&request);
}

static void send_modes(void)
{
	static char buffer[16384];
	void *detached;
	int size;

	MPI_Buffer_attach(buffer, sizeof buffer);
	CASE("Send", blocking(SIZED(Send), 1));
	CASE("Bsend", blocking(SIZED(Bsend), 2));
	CASE("Ssend", blocking(SIZED(Ssend), 3));
	CASE("Rsend", blocking(SIZED(Rsend), 4));
	CASE("Isend", posted(SIZED(Isend), 5));
	CASE("Ibsend", posted(SIZED(Ibsend), 6));
	CASE("Issend", posted(SIZED(Issend), 7));
	CASE("Irsend", posted(SIZED(Irsend), 8));
	CASE("Send_init", persistent(SIZED(Send_init), 9));
	CASE("Bsend_init", persistent(SIZED(Bsend_init), 10));
	CASE("Ssend_init", persistent(SIZED(Ssend_init), 11));
	CASE("Rsend_init", persistent(SIZED(Rsend_init), 12));
	MPI_Buffer_detach(&detached, &size);
}

static void send_ints(int count)
{
	SIZED(Send)(out, count, MPI_INT, 1, 7, world);
}

static void receive_any(int count, MPI_Status *status)
{
	if (rank == 0)
		send_ints(count);
	else
		SIZED(Recv)(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, status);
}

static void short_receives(void)
{
	MPI_Status status;
	int count;

	CASE("short receive", receive_any(3, &status));
	if (rank == 1) {
		MPI_Get_count(&status, MPI_INT, &count);
		CHECK(count == 3 && status.MPI_SOURCE == 0 && status.MPI_TAG == 7);
	}
	CASE("ignored status", receive_any(4, MPI_STATUS_IGNORE));
	CASE("empty message", receive_any(0, MPI_STATUS_IGNORE));
}

static void exchanges(void)
{
	int other = 1 - rank, next = rank ? MPI_PROC_NULL : 1, last = rank ? 0 : MPI_PROC_NULL;
	MPI_Status *ignore = MPI_STATUS_IGNORE, status;

	CASE("Sendrecv", SIZED(Sendrecv)(out, 2 + rank, MPI_INT, other, 0, in, ROOM, MPI_INT, other,
					 0, world, ignore));
	CASE("Sendrecv_replace",
	     SIZED(Sendrecv_replace)(in, 6, MPI_INT, other, 0, other, 0, world, &status));
	CHECK(status.MPI_SOURCE == other);
	CASE("Sendrecv to itself", SIZED(Sendrecv)(out, 1, MPI_INT, 0, 0, in, ROOM, MPI_INT, 0, 0,
						   MPI_COMM_SELF, ignore));
	CASE("Sendrecv at an edge",
	     SIZED(Sendrecv)(out, 7, MPI_INT, next, 0, in, ROOM, MPI_INT, last, 0, world, &status));
	CASE("Sendrecv_replace at an edge",
	     SIZED(Sendrecv_replace)(in, 8, MPI_INT, next, 0, last, 0, world, ignore));
}

static void probes(void)
{
	MPI_Message message;
	MPI_Request request;
	int found = 0;

	if (rank == 0) {
		send_ints(9);
		send_ints(10);
		return;
	}
	CASE("probes", {
		MPI_Probe(0, 7, world, MPI_STATUS_IGNORE);
		MPI_Iprobe(0, 7, world, &found, MPI_STATUS_IGNORE);
		MPI_Mprobe(0, 7, world, &message, MPI_STATUS_IGNORE);
	});
	CASE("Mrecv", SIZED(Mrecv)(in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE));
	for (found = 0; !found;)
		CASE("probes", MPI_Improbe(0, 7, world, &found, &message, MPI_STATUS_IGNORE));
	CASE("Imrecv", SIZED(Imrecv)(in, ROOM, MPI_INT, &message, &request));
	CASE("wait for Imrecv", MPI_Wait(&request, MPI_STATUS_IGNORE));
}

static void null_process(void)
{
	MPI_Request requests[5];
	MPI_Message message;

	SIZED(Send)(out, 5, MPI_INT, MPI_PROC_NULL, 0, world);
	SIZED(Recv)(in, 5, MPI_INT, MPI_PROC_NULL, 0, world, MPI_STATUS_IGNORE);
	MPI_Mprobe(MPI_PROC_NULL, 0, world, &message, MPI_STATUS_IGNORE);
	SIZED(Mrecv)(in, 5, MPI_INT, &message, MPI_STATUS_IGNORE);
	SIZED(Send_init)(out, 5, MPI_INT, MPI_PROC_NULL, 0, world, &requests[0]);
	SIZED(Recv_init)(in, 5, MPI_INT, MPI_PROC_NULL, 0, world, &requests[1]);
	MPI_Startall(2, requests);
	SIZED(Isend)(out, 5, MPI_INT, MPI_PROC_NULL, 0, world, &requests[2]);
	SIZED(Irecv)(in, 5, MPI_INT, MPI_PROC_NULL, 0, world, &requests[3]);
	MPI_Mprobe(MPI_PROC_NULL, 0, world, &message, MPI_STATUS_IGNORE);
	SIZED(Imrecv)(in, 5, MPI_INT, &message, &requests[4]);
	for (int i = 0; i < 5; i++)
		MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
	MPI_Request_free(&requests[0]);
	MPI_Request_free(&requests[1]);
}

/* Its size is 6 ints, and its extent 12. */
static MPI_Datatype type_with_gaps(void)
{
	MPI_Datatype type;

	MPI_Type_vector(3, 2, 5, MPI_INT, &type);
	MPI_Type_commit(&type);
	return type;
}

static void types(void)
{
	MPI_Datatype type = type_with_gaps();
	MPI_Request request;

	if (rank == 0) {
		CASE("gaps", SIZED(Send)(out, 2, type, 1, 0, world));
		CASE("part of a type", send_ints(7));
		SIZED(Send_init)(out, 3, type, 1, 0, world, &request);
	} else {
		CASE("gaps", SIZED(Recv)(in, 4, type, 0, 0, world, MPI_STATUS_IGNORE));
		CASE("part of a type", SIZED(Recv)(in, 4, type, 0, 7, world, MPI_STATUS_IGNORE));
		SIZED(Irecv)(in, 4, type, 0, 0, world, &request);
	}
	MPI_Type_free(&type);
	CASE("freed type", {
		if (rank == 0)
			MPI_Start(&request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	});
	if (rank == 0)
		MPI_Request_free(&request);
}

#ifdef HAS_MPI_4
static void partitioned(void)
{
	MPI_Request request;

	if (rank == 0)
		MPI_Psend_init(out, 4, 3, MPI_INT, 1, 0, world, MPI_INFO_NULL, &request);
	else
		MPI_Precv_init(in, 2, 6, MPI_INT, 0, 0, world, MPI_INFO_NULL, &request);
	for (int i = 0; i < STARTS; i++) {
		MPI_Start(&request);
		if (rank == 0)
			MPI_Pready_range(0, 3, request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	MPI_Request_free(&request);
}

static void posted_exchanges(void)
{
	int other = 1 - rank;
	MPI_Request request;

	CASE("Isendrecv", {
		SIZED(Isendrecv)
		(out, 2 + rank, MPI_INT, other, 0, in, ROOM, MPI_INT, other, 0, world, &request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	});
	CASE("Isendrecv_replace", {
		SIZED(Isendrecv_replace)(in, 6, MPI_INT, other, 0, other, 0, world, &request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	});
}
#endif

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	world = MPI_COMM_WORLD;
	rank = rank_of(2);
	for (int i = 0; i < ROOM; i++)
		out[i] = i;
	send_modes();
	short_receives();
	exchanges();
	probes();
	CASE("null process", null_process());
	types();
#ifdef HAS_MPI_4
	CASE("partitioned", partitioned());
	posted_exchanges();
#endif
	return MPI_Finalize();
}
