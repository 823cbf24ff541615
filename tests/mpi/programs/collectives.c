/* SPDX-License-Identifier: MIT */
/* Every collective in every form, on 3 ranks, with garbage in each argument that MPI ignores. */
#include "cases.h"

/* Volatile, or the compiler would warn that it points to nothing. */
static void *volatile bad_pointer = (void *)8;

#define BAD_COUNT 123456789

/* Both MPIs crash on a worse one, but even this ends the job if its size is asked for. */
#define BAD_TYPE MPI_DATATYPE_NULL

/* The buffer, count and type of a side of the call, or else garbage. */
#define SIDE(is_used, buffer, count, type)                                   \
	(is_used) ? (buffer) : bad_pointer, (is_used) ? (count) : BAD_COUNT, \
		(is_used) ? (type) : BAD_TYPE
#define V_SIDE(is_used, buffer, counts, type)                                   \
	(is_used) ? (buffer) : bad_pointer, (is_used) ? (counts) : bad_pointer, \
		(is_used) ? offsets : bad_pointer, (is_used) ? (type) : BAD_TYPE
#define IN_PLACE MPI_IN_PLACE, BAD_COUNT, BAD_TYPE

static int rank;
static double out[64], in[64];
static MPI_Request request;
static const count_t rising[] = {1, 2, 3, 4};
static const offset_t offsets[] = {0, 8, 16, 24}, byte_offsets[] = {0, 64, 128, 192};
static const MPI_Aint addresses[] = {0, 64, 128, 192};

static void finish(void)
{
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

#ifdef HAS_MPI_4
static void start(void)
{
	MPI_Start(&request);
	finish();
	MPI_Request_free(&request);
}

#define PERSISTENT(name, call, ...)                                            \
	do {                                                                   \
		CASE("preparing", call(__VA_ARGS__, MPI_INFO_NULL, &request)); \
		CASE(name ", persistent", start());                            \
	} while (0)
#else
#define PERSISTENT(...) (void)0
#endif

#define FORMS(name, blocking, posted, persistent, ...)                \
	do {                                                          \
		CASE(name, blocking(__VA_ARGS__));                    \
		CASE(name ", posted", posted(__VA_ARGS__, &request)); \
		CASE("waiting", finish());                            \
		PERSISTENT(name, persistent, __VA_ARGS__);            \
	} while (0)
#define RUN(how, blocking, posted, ...) \
	FORMS(#blocking how, SIZED(blocking), SIZED(posted), SIZED(blocking##_init), __VA_ARGS__)

static void rooted(MPI_Comm comm)
{
	int root = 1, at_root = rank == root;

	RUN("", Bcast, Ibcast, out, 5, MPI_INT, root, comm);
	RUN("", Gather, Igather, out, 2, MPI_INT, SIDE(at_root, in, 2, MPI_INT), root, comm);
	RUN("", Gatherv, Igatherv, out, rank + 1, MPI_INT, V_SIDE(at_root, in, rising, MPI_INT),
	    root, comm);
	RUN("", Scatter, Iscatter, SIDE(at_root, out, 3, MPI_INT), in, 3, MPI_INT, root, comm);
	RUN("", Scatterv, Iscatterv, V_SIDE(at_root, out, rising, MPI_INT), in, rank + 1, MPI_INT,
	    root, comm);
	RUN("", Reduce, Ireduce, out, at_root ? in : bad_pointer, 2, MPI_DOUBLE, MPI_SUM, root,
	    comm);
}

static void rooted_in_place(MPI_Comm comm)
{
	int root = 1, at_root = rank == root;
	void *own = at_root ? MPI_IN_PLACE : out;
	count_t two = at_root ? BAD_COUNT : 2, mine = at_root ? BAD_COUNT : rank + 1;
	MPI_Datatype type = at_root ? BAD_TYPE : MPI_INT;

	RUN(" in place", Gather, Igather, own, two, type, SIDE(at_root, in, 2, MPI_INT), root,
	    comm);
	RUN(" in place", Gatherv, Igatherv, own, mine, type, V_SIDE(at_root, in, rising, MPI_INT),
	    root, comm);
	RUN(" in place", Scatter, Iscatter, SIDE(at_root, in, 2, MPI_INT), own, two, type, root,
	    comm);
	RUN(" in place", Scatterv, Iscatterv, V_SIDE(at_root, in, rising, MPI_INT), own, mine, type,
	    root, comm);
	RUN(" in place", Reduce, Ireduce, own, at_root ? in : bad_pointer, 2, MPI_DOUBLE, MPI_SUM,
	    root, comm);
}

static void among_all(MPI_Comm comm)
{
	const MPI_Datatype types[] = {MPI_CHAR, MPI_INT, MPI_DOUBLE};
	const MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
	const count_t own[] = {rank + 1, rank + 1, rank + 1};

	FORMS("Barrier", MPI_Barrier, MPI_Ibarrier, MPI_Barrier_init, comm);
	RUN("", Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, comm);
	RUN("", Allgatherv, Iallgatherv, out, rank + 1, MPI_INT, in, rising, offsets, MPI_INT,
	    comm);
	RUN("", Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, comm);
	RUN("", Alltoallv, Ialltoallv, out, rising, offsets, MPI_INT, in, own, offsets, MPI_INT,
	    comm);
	RUN("", Alltoallw, Ialltoallw, out, rising, byte_offsets, types, in, own, byte_offsets,
	    own_types, comm);
	RUN("", Allreduce, Iallreduce, out, in, 3, MPI_DOUBLE, MPI_SUM, comm);
	RUN("", Reduce_scatter, Ireduce_scatter, out, in, rising, MPI_DOUBLE, MPI_SUM, comm);
	RUN("", Reduce_scatter_block, Ireduce_scatter_block, out, in, 3, MPI_DOUBLE, MPI_SUM, comm);
	RUN("", Scan, Iscan, out, in, 4, MPI_DOUBLE, MPI_SUM, comm);
	RUN("", Exscan, Iexscan, out, in, 5, MPI_DOUBLE, MPI_SUM, comm);
}

static void among_all_in_place(MPI_Comm comm)
{
	const MPI_Datatype types[] = {MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE};
	const count_t mutual[] = {rank + 1, rank + 2, rank + 3};

	RUN(" in place", Allgather, Iallgather, IN_PLACE, in, 3, MPI_INT, comm);
	RUN(" in place", Allgatherv, Iallgatherv, IN_PLACE, in, rising, offsets, MPI_INT, comm);
	RUN(" in place", Alltoall, Ialltoall, IN_PLACE, in, 2, MPI_INT, comm);
	RUN(" in place", Alltoallv, Ialltoallv, MPI_IN_PLACE, bad_pointer, bad_pointer, BAD_TYPE,
	    in, mutual, offsets, MPI_INT, comm);
	RUN(" in place", Alltoallw, Ialltoallw, MPI_IN_PLACE, bad_pointer, bad_pointer, bad_pointer,
	    in, mutual, byte_offsets, types, comm);
	RUN(" in place", Allreduce, Iallreduce, MPI_IN_PLACE, in, 3, MPI_DOUBLE, MPI_SUM, comm);
	RUN(" in place", Reduce_scatter, Ireduce_scatter, MPI_IN_PLACE, in, rising, MPI_DOUBLE,
	    MPI_SUM, comm);
	RUN(" in place", Scan, Iscan, MPI_IN_PLACE, in, 4, MPI_DOUBLE, MPI_SUM, comm);
}

/* Ranks 0 and 1 face rank 2. In the first five calls rank 0 is the root and rank 1 stands by. */
static void between_groups(MPI_Comm comm)
{
	int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
	int lone_root = rank == 2 ? MPI_ROOT : 0;
	const count_t threes[] = {3, 3}, six[] = {6};

	RUN(" between groups", Bcast, Ibcast, out, 5, MPI_INT, root, comm);
	RUN(" between groups", Reduce, Ireduce, out, in, 2, MPI_DOUBLE, MPI_SUM, root, comm);
	RUN(" between groups", Gather, Igather, SIDE(rank == 2, out, 2, MPI_INT),
	    SIDE(rank == 0, in, 2, MPI_INT), root, comm);
	RUN(" between groups", Gatherv, Igatherv, SIDE(rank == 2, out, 1, MPI_INT),
	    V_SIDE(rank == 0, in, rising, MPI_INT), root, comm);
	RUN(" between groups", Scatter, Iscatter, SIDE(rank == 0, out, 3, MPI_INT),
	    SIDE(rank == 2, in, 3, MPI_INT), root, comm);
	RUN(" between groups", Scatterv, Iscatterv, V_SIDE(rank == 2, out, rising, MPI_INT),
	    SIDE(rank < 2, in, rank + 1, MPI_INT), lone_root, comm);
	RUN(" between groups", Allgather, Iallgather, out, 3, MPI_INT, in, 3, MPI_INT, comm);
	RUN(" between groups", Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, comm);
	RUN(" between groups", Alltoallv, Ialltoallv, out, threes, offsets, MPI_INT, in, threes,
	    offsets, MPI_INT, comm);
	RUN(" between groups", Allreduce, Iallreduce, out, in, 3, MPI_DOUBLE, MPI_SUM, comm);
	RUN(" between groups", Reduce_scatter, Ireduce_scatter, out, in, rank < 2 ? threes : six,
	    MPI_DOUBLE, MPI_SUM, comm);
}

/* Place i of the buffer holds i + 1 elements, and place i of what comes back `incoming[i]`. */
#define NEIGHBOURS(how, comm, incoming)                                                            \
	do {                                                                                       \
		const MPI_Datatype types[] = {MPI_DOUBLE, MPI_DOUBLE};                             \
		const count_t twos[] = {2, 2};                                                     \
		RUN(how, Neighbor_allgather, Ineighbor_allgather, out, 3, MPI_INT, in, 3, MPI_INT, \
		    comm);                                                                         \
		RUN(how, Neighbor_allgatherv, Ineighbor_allgatherv, out, 2, MPI_INT, in, twos,     \
		    offsets, MPI_INT, comm);                                                       \
		RUN(how, Neighbor_alltoall, Ineighbor_alltoall, out, 5, MPI_INT, in, 5, MPI_INT,   \
		    comm);                                                                         \
		RUN(how, Neighbor_alltoallv, Ineighbor_alltoallv, out, rising, offsets, MPI_INT,   \
		    in, incoming, offsets, MPI_INT, comm);                                         \
		RUN(how, Neighbor_alltoallw, Ineighbor_alltoallw, out, rising, addresses, types,   \
		    in, incoming, addresses, types, comm);                                         \
		MPI_Comm_free(&(comm));                                                            \
	} while (0)

/* 0 - 1 - 2, with an edge at each end. */
static void on_a_line(void)
{
	const count_t incoming[] = {2, 1};
	MPI_Comm comm;

	MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){3}, (int[]){0}, 0, &comm);
	NEIGHBOURS(" on a line", comm, incoming);
}

/* 1 - 0 - 2 */
static void on_a_graph(void)
{
	const count_t incoming[] = {rank == 2 ? 2 : 1, 1};
	MPI_Comm comm;

	MPI_Graph_create(MPI_COMM_WORLD, 3, (int[]){2, 3, 4}, (int[]){1, 2, 0, 0}, 0, &comm);
	NEIGHBOURS(" on a graph", comm, incoming);
}

/* Rank 0 sends to the other two, which send to nobody. */
static void on_a_fan(void)
{
	const count_t incoming[] = {rank, 0};
	const int weights[] = {1, 1};
	MPI_Comm comm;

	MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank ? 1 : 0, (int[]){0}, weights,
				       rank ? 0 : 2, (int[]){1, 2}, weights, MPI_INFO_NULL, 0,
				       &comm);
	NEIGHBOURS(" on a fan", comm, incoming);
}

int main(int argc, char **argv)
{
	MPI_Comm group, between;

	MPI_Init(&argc, &argv);
	rank = rank_of(3);
	rooted(MPI_COMM_WORLD);
	rooted_in_place(MPI_COMM_WORLD);
	among_all(MPI_COMM_WORLD);
	among_all_in_place(MPI_COMM_WORLD);
	MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &group);
	MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &between);
	between_groups(between);
	MPI_Comm_free(&between);
	MPI_Comm_free(&group);
	on_a_line();
	on_a_graph();
	on_a_fan();
	return MPI_Finalize();
}
