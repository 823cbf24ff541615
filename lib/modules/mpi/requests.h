/* SPDX-License-Identifier: MIT */
/* The requests that the program has made and not yet completed. Any thread may call these. */
#ifndef PROFI_MPI_REQUESTS_H
#define PROFI_MPI_REQUESTS_H

#include "modules/mpi/envelope.h"
#include "modules/mpi/transfer.h"

struct profi_mpi_request {
	struct profi_mpi_transfer transfer;
	struct profi_mpi_envelope envelope;
	uint64_t posted; /* the moment at which it last began */
	bool is_persistent;
	bool is_pending; /* it has begun, and has not been seen to complete */
};

/* Replaces any request with the same handle. False if there is no memory. */
bool profi_mpi_requests_add(MPI_Request handle, const struct profi_mpi_request *request);

/* Forgets whatever has this handle. */
void profi_mpi_requests_drop(MPI_Request handle);

bool profi_mpi_requests_are_empty(void);

/* Copies the first of these that is pending. False if none is. */
bool profi_mpi_requests_find(int count, const MPI_Request *handles,
			     struct profi_mpi_request *found);

/* True if a pending receive on the communicator would match a message of any tag. */
bool profi_mpi_requests_take_any_tag(MPI_Comm comm);

/* Copies a persistent request, which is pending now. False if there is none. */
bool profi_mpi_requests_start(MPI_Request handle, struct profi_mpi_request *started);

/* The latest moment. They count up from 1. */
uint64_t profi_mpi_requests_now(void);

/*
 * Around a wait or test. MPI may give a handle to another thread as soon as it has completed the
 * request, so a handle means what it did at the moment that the first of these returns.
 */
uint64_t profi_mpi_requests_hold(void);
void profi_mpi_requests_release(void);

/* Gives a request that was pending, or one that moves nothing. Only a persistent one is kept. */
struct profi_mpi_request profi_mpi_requests_finish(MPI_Request handle, uint64_t moment);

#endif
