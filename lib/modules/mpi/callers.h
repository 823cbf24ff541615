/* SPDX-License-Identifier: MIT */
/* The place in the program from which an MPI call is made. */
#ifndef PROFI_MPI_CALLERS_H
#define PROFI_MPI_CALLERS_H

#include "core/process/calls.h"

/* A function that is making a call: where that returns to, and the stack pointer there. */
struct profi_mpi_frame {
	uintptr_t code, stack;
};

/* That of the function which has called this one. */
#define PROFI_MPI_CALLING_FRAME                                           \
	((struct profi_mpi_frame){(uintptr_t)__builtin_return_address(0), \
				  (uintptr_t)__builtin_dwarf_cfa()})

/* The figures for a call that has just been started from that frame, or NULL. */
struct profi_caller *profi_mpi_caller(struct prof_impl_log *log, prof_event_t event,
				      const struct profi_mpi_frame *frame);

/* Inside an event it is only wanted beside hot spots. */
static inline bool profi_mpi_wants_caller(struct prof_impl_log *log)
{
	return log->top->below && (log->samples || !profi_node_of(log->top->below)->event);
}

#endif
