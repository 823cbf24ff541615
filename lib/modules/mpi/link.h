/* SPDX-License-Identifier: MIT */
/* Carrying profiles between ranks, on a communicator that the program never sees. */
#ifndef PROFI_MPI_LINK_H
#define PROFI_MPI_LINK_H

#include "modules/mpi/call.h"

struct profi_mpi_link {
	struct profi_link head;
	MPI_Comm comm;
	enum profi_mpi_state outer_state;
	int saved_errno;
};

/* It has no communicator yet. The thread's MPI calls go uncounted until it is closed. */
struct profi_mpi_link profi_mpi_link_new(void);
void profi_mpi_link_close(struct profi_mpi_link *link);

/* Sets the head's rank and ranks from the communicator. */
void profi_mpi_link_number(struct profi_mpi_link *link);

/* For a group of the communicator's ranks, who alone call it. It frees the group. */
int profi_mpi_copy_comm(MPI_Comm comm, MPI_Group group, MPI_Comm *copy);
MPI_Group profi_mpi_group_of(MPI_Comm comm);

/* What the setting says now. It starts prof. */
bool profi_mpi_wants_merge(void);

#endif
