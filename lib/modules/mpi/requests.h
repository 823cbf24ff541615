/* SPDX-License-Identifier: MIT */
/* The requests whose start or completion has something to count. Any thread may call these. */
#ifndef PROFI_MPI_REQUESTS_H
#define PROFI_MPI_REQUESTS_H

#include "modules/mpi/transfer.h"

struct profi_mpi_request {
	MPI_Request handle;
	uint64_t serial; /* tells a request from a later one with its handle; 0 for none at all */
	struct profi_mpi_transfer transfer;
	bool is_persistent;
	bool is_pending; /* it has begun, and its status has yet to be counted */
};

/* Replaces any request with the same handle. False if there is no memory. */
bool profi_mpi_requests_add(struct profi_mpi_request request);

/* Forgets whatever has this handle. */
void profi_mpi_requests_drop(MPI_Request handle);

bool profi_mpi_requests_are_empty(void);

/* Copies what is known of each handle. True if any is pending. */
bool profi_mpi_requests_find(int count, const MPI_Request *handles,
			     struct profi_mpi_request *found);

/* Gives the transfer of a persistent request, which is pending now if that needs a status. False if
 * there is no such request. */
bool profi_mpi_requests_start(MPI_Request handle, struct profi_mpi_transfer *transfer);

/* The request is no longer pending; unless it is persistent, it is forgotten. */
void profi_mpi_requests_finish(const struct profi_mpi_request *request);

#endif
