/* SPDX-License-Identifier: MIT */
/* The MPI calls of host.c, which may be in the program itself or in a shared library. */
#ifndef GUEST_H
#define GUEST_H

#include <mpi.h>

/* Begins MPI, passes three barriers, and posts a receive of one int. */
void guest_begin(int *received, MPI_Request *request);

/* Sends one int to the next rank. */
void guest_send(void);
void guest_wait(MPI_Request *request);
void guest_end(void);

#endif
