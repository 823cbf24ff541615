/* SPDX-License-Identifier: MIT */
/* Whom an MPI call waits for. */
#ifndef PROFI_MPI_ENVELOPE_H
#define PROFI_MPI_ENVELOPE_H

#include <mpi.h>

#include "core/log/partner.h"

/* A call's own arguments. A rank that it lacks is MPI_PROC_NULL, and a file's is MPI_COMM_NULL. */
struct profi_mpi_envelope {
	MPI_Comm comm;
	int dest, send_tag;
	int source, receive_tag;
	int root;
};

static inline struct profi_mpi_envelope profi_mpi_envelope(MPI_Comm comm, int dest, int send_tag,
							   int source, int receive_tag, int root)
{
	return (struct profi_mpi_envelope){comm, dest, send_tag, source, receive_tag, root};
}

/*
 * comm_names.c. The names are kept here, as they are needed before a call: to ask MPI then about a
 * bad handle would raise the program's error in prof's call.
 */
void profi_mpi_comm_made(MPI_Comm comm, const char *maker);
void profi_mpi_comm_named(MPI_Comm comm, const char *name);
void profi_mpi_comm_freed(MPI_Comm comm);
void profi_mpi_comm_name(MPI_Comm comm, struct profi_group_name *name);

static inline struct profi_partner_side profi_mpi_side(int rank, int tag)
{
	return (struct profi_partner_side){rank == MPI_PROC_NULL    ? PROFI_PARTNER_NONE
					   : rank == MPI_ANY_SOURCE ? PROFI_PARTNER_ANY
								    : rank,
					   tag == MPI_ANY_TAG ? PROFI_PARTNER_ANY : tag};
}

static inline void profi_mpi_describe(struct profi_partner *partner, prof_event_t event,
				      struct profi_mpi_envelope envelope, int requests)
{
	if (!event || envelope.comm == MPI_COMM_NULL)
		return;
	/* A send has no wildcards. */
	partner->to = (struct profi_partner_side){
		envelope.dest == MPI_PROC_NULL ? PROFI_PARTNER_NONE : envelope.dest,
		envelope.send_tag};
	partner->from = profi_mpi_side(envelope.source, envelope.receive_tag);
	partner->root = envelope.root < 0 ? PROFI_PARTNER_NONE : envelope.root;
	partner->requests = (uint32_t)requests;
	if (envelope.comm == MPI_COMM_WORLD)
		partner->group = (struct profi_group_name){"MPI_COMM_WORLD"};
	else
		profi_mpi_comm_name(envelope.comm, &partner->group);
	PROF_IMPL_STORE(partner->event, event);
}

#endif
