/* SPDX-License-Identifier: MIT */
/* One message whose bytes do not fit an int, between 2 ranks. */
#include <sys/mman.h>
#include <unistd.h>

#include "cases.h"

enum {
	DOUBLES = (1 << 28) + 1,
	PIECE = 1 << 21
};

/* The same piece of memory over and over, so that the test needs little of it. */
static void *mirrored(size_t size)
{
	int fd = memfd_create("piece", 0);
	char *base = mmap(NULL, size + PIECE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(fd >= 0 && ftruncate(fd, PIECE) == 0 && base != MAP_FAILED);
	for (size_t at = 0; at < size; at += PIECE)
		CHECK(mmap(base + at, PIECE, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_FIXED | MAP_POPULATE, fd, 0) != MAP_FAILED);
	close(fd);
	return base;
}

int main(int argc, char **argv)
{
	void *data;

	MPI_Init(&argc, &argv);
	data = mirrored(DOUBLES * sizeof(double));
	if (rank_of(2) == 0)
		MPI_Send(data, DOUBLES, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(data, DOUBLES, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	return MPI_Finalize();
}
