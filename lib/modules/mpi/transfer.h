/* SPDX-License-Identifier: MIT */
/* What one MPI call moves. */
#ifndef PROFI_MPI_TRANSFER_H
#define PROFI_MPI_TRANSFER_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "modules/mpi/version.h"

enum profi_mpi_kind {
	PROFI_MPI_NOTHING,
	PROFI_MPI_SEND,
	PROFI_MPI_COLLECTIVE,
	PROFI_MPI_REDUCTION,
	PROFI_MPI_ACCESS,

	/* From here on, the bytes are known only from the status. */
	PROFI_MPI_RECEIVE,
	PROFI_MPI_READ,
	PROFI_MPI_WRITE,
};

struct profi_mpi_transfer {
	enum profi_mpi_kind kind;
	union {
		uint32_t peer;     /* of a send: its world rank, or PROFI_NONE */
		uint32_t even_kib; /* of a collective that only moves: a size alike on all ranks, or
				      0 */
	};
	uint64_t bytes;
};

static inline struct profi_mpi_transfer profi_mpi_transfer(enum profi_mpi_kind kind, uint64_t bytes)
{
	return (struct profi_mpi_transfer){kind, {0}, bytes};
}

static inline struct profi_mpi_transfer profi_mpi_even(uint64_t even_bytes, bool is_put_in)
{
	return (struct profi_mpi_transfer){PROFI_MPI_COLLECTIVE,
					   {.even_kib = (uint32_t)(even_bytes >> 10)},
					   is_put_in ? even_bytes : 0};
}

static inline bool profi_mpi_needs_status(struct profi_mpi_transfer transfer)
{
	return transfer.kind >= PROFI_MPI_RECEIVE;
}

/* Not by the receive's own type, which the program may have freed since it was posted. */
static inline uint64_t profi_mpi_status_bytes(const MPI_Status *status)
{
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION <= 5
	/* Part of its ABI, and quicker than a call, which would lie on a reply's critical path. */
	return status->_ucount;
#else
	MPI_Count bytes = 0;

	PROFI_MPI_LARGE(Get_elements)(status, MPI_BYTE, &bytes);
	return bytes > 0 ? (uint64_t)bytes : 0;
#endif
}

/* A count for each peer: an array of int or of MPI_Count, or else one for all. */
struct profi_mpi_counts {
	const void *array;
	size_t width;
	MPI_Count all;
};

static inline struct profi_mpi_counts profi_mpi_counts(const void *array, size_t width,
						       MPI_Count all)
{
	return (struct profi_mpi_counts){array, width, all};
}

/* sizes.c. Only for arguments that MPI has just accepted, and did not ignore. */
uint64_t profi_mpi_bytes(MPI_Count count, MPI_Datatype type);
struct profi_mpi_transfer profi_mpi_send(MPI_Count count, MPI_Datatype type, int dest,
					 MPI_Comm comm);
uint64_t profi_mpi_rank(MPI_Comm comm);
uint64_t profi_mpi_ranks(MPI_Comm comm);
uint64_t profi_mpi_peers(MPI_Comm comm); /* the remote group's size, in an intercommunicator */
bool profi_mpi_is_root(MPI_Comm comm, int root);

/* The types, one for each peer, replace the type unless they are NULL. */
uint64_t profi_mpi_sum(uint64_t length, struct profi_mpi_counts counts, MPI_Datatype type,
		       const MPI_Datatype *types);
uint64_t profi_mpi_to_neighbours(MPI_Comm comm, struct profi_mpi_counts counts, MPI_Datatype type,
				 const MPI_Datatype *types);

/* peers.c. PROFI_NONE for a process outside this world, or before the world is known. */
void profi_mpi_peers_start(void);
void profi_mpi_peers_end(void);
uint32_t profi_mpi_world_rank(MPI_Comm comm, int rank);
bool profi_mpi_knows_world(void);
bool profi_mpi_world_ranks(MPI_Group group, int size, uint32_t *ranks); /* once it does */

#endif
