/* SPDX-License-Identifier: MIT */
/* Calls that move none of the program's data but can wait, each once on each of 2 ranks. */
#include "cases.h"

static void communicators(int rank)
{
	const int other = !rank, one = 1, dims[] = {2}, periods[] = {0};
	const int degrees[] = {1, 2}, edges[] = {1, 0};
	MPI_Comm world = MPI_COMM_WORLD, made, grid, both;
	MPI_Request request;

	MPI_Comm_dup_with_info(world, MPI_INFO_NULL, &made);
	MPI_Comm_free(&made);
	MPI_Comm_idup(world, &made, &request);
	PMPI_Wait(&request, MPI_STATUS_IGNORE);
	PMPI_Cart_create(world, 1, dims, periods, 0, &grid);
	MPI_Cart_sub(grid, &one, &made);
	MPI_Graph_create(world, 2, degrees, edges, 0, &made);
	MPI_Dist_graph_create(world, 1, &rank, &one, &other, &one, MPI_INFO_NULL, 0, &made);
	MPI_Dist_graph_create_adjacent(world, 1, &other, &one, 1, &other, &one, MPI_INFO_NULL, 0,
				       &made);
	MPI_Intercomm_create(MPI_COMM_SELF, 0, world, other, 0, &both);
	MPI_Intercomm_merge(both, rank, &made);
	CHECK(PMPI_Comm_compare(made, world, &rank) == MPI_SUCCESS && rank == MPI_CONGRUENT);
}

static void files(int rank)
{
	const char *path = rank ? "one" : "zero";
	MPI_Offset offset;
	MPI_File file;

	PMPI_File_open(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
	PMPI_File_set_size(file, 24);
	MPI_File_get_size(file, &offset);
	CHECK(offset == 24);
	MPI_File_seek(file, 0, MPI_SEEK_END);
	MPI_File_set_atomicity(file, 1);
	PMPI_File_close(&file);
	CHECK(MPI_File_delete(path, MPI_INFO_NULL) == MPI_SUCCESS);
}

int main(int argc, char **argv)
{
	static char buffer[1000];
	void *address;
	int size;

	MPI_Init(&argc, &argv);
	PROF_START("all");
	communicators(rank_of(2));
	files(rank_of(2));
	MPI_Buffer_attach(buffer, sizeof buffer);
	MPI_Buffer_detach(&address, &size);
	CHECK(address == buffer && size == sizeof buffer);
	PROF_STOP("all");
	return MPI_Finalize();
}
