/* SPDX-License-Identifier: MIT */
/* How many bytes a call's arguments stand for. */
#include "modules/mpi/transfer.h"

uint64_t profi_mpi_bytes(MPI_Count count, MPI_Datatype type)
{
	MPI_Count size = 0;

	/* Some libraries take any type with a count of 0, but would not be asked for its size. */
	if (count <= 0 || PROFI_MPI_LARGE(Type_size)(type, &size) != MPI_SUCCESS || size < 0)
		return 0;
	return (uint64_t)count * (uint64_t)size;
}

struct profi_mpi_transfer profi_mpi_send(MPI_Count count, MPI_Datatype type, int dest,
					 MPI_Comm comm)
{
	if (dest == MPI_PROC_NULL)
		return profi_mpi_transfer(PROFI_MPI_NOTHING, 0);
	return (struct profi_mpi_transfer){
		PROFI_MPI_SEND, {profi_mpi_world_rank(comm, dest)}, profi_mpi_bytes(count, type)};
}

static int ask(int (*question)(MPI_Comm comm, int *answer), MPI_Comm comm)
{
	int answer = 0;

	question(comm, &answer);
	return answer;
}

uint64_t profi_mpi_rank(MPI_Comm comm)
{
	return (uint64_t)ask(PMPI_Comm_rank, comm);
}

uint64_t profi_mpi_ranks(MPI_Comm comm)
{
	return (uint64_t)ask(PMPI_Comm_size, comm);
}

uint64_t profi_mpi_peers(MPI_Comm comm)
{
	return (uint64_t)ask(
		ask(PMPI_Comm_test_inter, comm) ? PMPI_Comm_remote_size : PMPI_Comm_size, comm);
}

bool profi_mpi_is_root(MPI_Comm comm, int root)
{
	return root == MPI_ROOT ||
	       (!ask(PMPI_Comm_test_inter, comm) && root == ask(PMPI_Comm_rank, comm));
}

static MPI_Count count_at(struct profi_mpi_counts counts, uint64_t i)
{
	if (!counts.width)
		return counts.all;
	return counts.width == sizeof(int) ? ((const int *)counts.array)[i]
					   : ((const MPI_Count *)counts.array)[i];
}

uint64_t profi_mpi_sum(uint64_t length, struct profi_mpi_counts counts, MPI_Datatype type,
		       const MPI_Datatype *types)
{
	MPI_Count elements = 0;
	uint64_t bytes = 0;

	for (uint64_t i = 0; i < length; i++) {
		if (types)
			bytes += profi_mpi_bytes(count_at(counts, i), types[i]);
		else
			elements += count_at(counts, i);
	}
	return bytes + profi_mpi_bytes(elements, type);
}

/* Each dimension has two places in the buffer, but at an edge no neighbour gets one of them. */
static uint64_t to_grid(MPI_Comm comm, struct profi_mpi_counts counts, MPI_Datatype type,
			const MPI_Datatype *types)
{
	int dimensions = ask(PMPI_Cartdim_get, comm);
	uint64_t bytes = 0, place = 0;

	for (int dimension = 0; dimension < dimensions; dimension++) {
		int sides[2] = {MPI_PROC_NULL, MPI_PROC_NULL};

		PMPI_Cart_shift(comm, dimension, 1, &sides[0], &sides[1]);
		for (int side = 0; side < 2; side++, place++)
			if (sides[side] != MPI_PROC_NULL)
				bytes += profi_mpi_bytes(count_at(counts, place),
							 types ? types[place] : type);
	}
	return bytes;
}

uint64_t profi_mpi_to_neighbours(MPI_Comm comm, struct profi_mpi_counts counts, MPI_Datatype type,
				 const MPI_Datatype *types)
{
	int topology = ask(PMPI_Topo_test, comm);
	int sources = 0, destinations = 0, is_weighted = 0;

	if (topology == MPI_CART)
		return to_grid(comm, counts, type, types);
	if (topology == MPI_GRAPH)
		PMPI_Graph_neighbors_count(comm, ask(PMPI_Comm_rank, comm), &destinations);
	else if (topology == MPI_DIST_GRAPH)
		PMPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &is_weighted);
	return profi_mpi_sum((uint64_t)destinations, counts, type, types);
}
