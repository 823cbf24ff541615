/* SPDX-License-Identifier: MIT */
/* Which ranks of the world have prof and will come to the merge. */
#ifndef PROFI_MPI_ROLL_CALL_H
#define PROFI_MPI_ROLL_CALL_H

#include <mpi.h>
#include <stdbool.h>

/* launch.c. True if the launcher gave every rank this very program with this very environment. */
bool profi_mpi_ranks_are_alike(void);

/* As MPI begins; it waits for no other rank. False if there is no way to hold a roll call. */
bool profi_mpi_enrol(bool is_spawned);

/*
 * As MPI ends, on each rank that could enrol. All who get a group get the same one, and free it.
 * Any other is left out, and gets MPI_GROUP_NULL. Unless the group is the whole world, all of it
 * have come here by then.
 */
MPI_Group profi_mpi_call_roll(void);

/* Once all of the group are known to have it. */
void profi_mpi_end_roll_call(void);

#endif
