/* SPDX-License-Identifier: MIT */
/*
 * Messages for the timeline. MPI keeps the order of those with the same communicator, sender,
 * receiver and tag. Both ranks name such a channel alike and count its messages, without a word to
 * each other. Only a process with a timeline calls these, on any thread.
 */
#ifndef PROFI_MPI_CHANNELS_H
#define PROFI_MPI_CHANNELS_H

#include "core/record/messages.h"
#include "modules/mpi/envelope.h"

/* The parent may be null. One that is made later has its parent's ranks, and may not be used yet.
 */
void profi_mpi_channels_open(MPI_Comm comm, MPI_Comm parent, bool is_made_later);

/* The communicator is gone, or a message on it has passed uncounted. */
void profi_mpi_channels_close(MPI_Comm comm);

/* Gives a message that has a kind and a tag its peer, channel and number, if they can be known. */
void profi_mpi_channels_count(struct profi_message *message, MPI_Comm comm, int rank);

#endif
