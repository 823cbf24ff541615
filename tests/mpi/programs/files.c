/* SPDX-License-Identifier: MIT */
/* Every way to write and read a file, on 2 ranks. In each, rank 0 moves 3 ints and rank 1 moves 4.
 */
#include "cases.h"

enum {
	FILE_BYTES = 4096
};

static int data[64];

#define DATA data, 3 + rank, MPI_INT

#define BLOCKING(call, ...) CASE(#call, SIZED(File_##call)(file, __VA_ARGS__, MPI_STATUS_IGNORE))
#define POSTED(call, ...)                                                           \
	do {                                                                        \
		CASE("beginning", SIZED(File_##call)(file, __VA_ARGS__, &request)); \
		CASE(#call, MPI_Wait(&request, MPI_STATUS_IGNORE));                 \
	} while (0)
#define SPLIT(call, ...)                                                                  \
	do {                                                                              \
		CASE("beginning", SIZED(File_##call##_begin)(file, __VA_ARGS__));         \
		CASE(#call "_end", MPI_File_##call##_end(file, data, MPI_STATUS_IGNORE)); \
	} while (0)

#define EVERY_WAY(verb)                                      \
	do {                                                 \
		MPI_File_seek(file, offset, MPI_SEEK_SET);   \
		MPI_File_seek_shared(file, 0, MPI_SEEK_SET); \
		BLOCKING(verb, DATA);                        \
		BLOCKING(verb##_all, DATA);                  \
		BLOCKING(verb##_shared, DATA);               \
		BLOCKING(verb##_ordered, DATA);              \
		BLOCKING(verb##_at, offset, DATA);           \
		BLOCKING(verb##_at_all, offset, DATA);       \
		POSTED(i##verb, DATA);                       \
		POSTED(i##verb##_all, DATA);                 \
		POSTED(i##verb##_shared, DATA);              \
		POSTED(i##verb##_at, offset, DATA);          \
		POSTED(i##verb##_at_all, offset, DATA);      \
		SPLIT(verb##_all, DATA);                     \
		SPLIT(verb##_ordered, DATA);                 \
		SPLIT(verb##_at_all, offset, DATA);          \
	} while (0)

int main(int argc, char **argv)
{
	MPI_Request request;
	MPI_Offset offset;
	MPI_Status status;
	MPI_File file;
	int rank;

	MPI_Init(&argc, &argv);
	rank = rank_of(2);
	offset = 1024 * (rank + 1);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	CASE("opening", {
		MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR,
			      MPI_INFO_NULL, &file);
		MPI_File_preallocate(file, FILE_BYTES / 2);
		MPI_File_set_size(file, FILE_BYTES);
		MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
	});
	EVERY_WAY(write);
	MPI_File_sync(file);
	EVERY_WAY(read);
	CASE("short read", SIZED(File_read_at)(file, FILE_BYTES - 8, data, 64, MPI_INT, &status));
	MPI_File_close(&file);
	return MPI_Finalize();
}
