/* SPDX-License-Identifier: MIT */
/*
 * A process may hold the wrappers several times over. The first copy to be loaded does all the
 * counting, so that a request made through one copy can be completed through another.
 */
#ifndef PROFI_MPI_MODULE_H
#define PROFI_MPI_MODULE_H

#include <mpi.h>
#include <prof.h>
#include <stdbool.h>

#include "modules/mpi/version.h"

/* Any function; it is cast back to its own type before it is called. */
typedef void (*profi_mpi_function)(void);

/* What the copies call in each other. */
struct profi_mpi_module {
	struct profi_mpi_route *(*find_route)(const char *name);
	void (*check_joined)(void);
	int (*report)(MPI_Comm comm, const char *outputs);
	int (*query)(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
		     struct prof_perf_info *info, size_t size);
	void (*meet_copy)(const struct profi_mpi_module *other);
	profi_mpi_function (*next_symbol)(const char *name);
};

/* One wrapped call in one copy. */
struct profi_mpi_route {
	const char *name; /* the profiling one, "PMPI_Send"; the plain name begins a byte later */
	profi_mpi_function wrapper; /* this copy's MPI_Send, even if the program has its own */
	profi_mpi_function detour;  /* counts a call that was made to PMPI_Send */
	profi_mpi_function body;    /* the elected copy's, which makes the call and counts it */
	profi_mpi_function library; /* PMPI_Send */
	profi_mpi_function next;    /* the MPI_Send after this copy's; NULL until it is resolved */
	const void *ahead;  /* the MPI_Send that the program calls, unless that is the wrapper */
	bool is_ahead_prof; /* that one is another copy's wrapper, which needs no detour */
};

/* wrappers.c. Ends with NULL. */
extern struct profi_mpi_route *const profi_mpi_routes[] PROF_IMPL_HIDDEN;

/* module.c */
const struct profi_mpi_module *profi_mpi_elected(void);
struct profi_mpi_route *profi_mpi_find_route(const char *name); /* NULL if it is not wrapped */
void profi_mpi_resolve(struct profi_mpi_route *route);

/* The next definition of a symbol after this copy's, or NULL. */
profi_mpi_function profi_mpi_next_symbol(const char *name);

/* For the loader, which loads a module out of the search order: the wrapper for a name such as
 * "PMPI_Send", which now leads to next. */
__attribute__((visibility("default"))) profi_mpi_function
prof_impl_mpi_wrapper(const char *name, profi_mpi_function next);

/* detours.c. True if it found calls that had been passing prof by until now. */
bool profi_mpi_lay_detours(void);

/* Tells the elected copy of another, whose wrappers it may have taken for a tool's. */
void profi_mpi_meet_copy(const struct profi_mpi_module *other);

/* error_handlers.c. What to give MPI in place of one of the program's. */
profi_mpi_function profi_mpi_relay_for(profi_mpi_function handler);

/* init_finalize.c */
int profi_mpi_Init(profi_mpi_function next, int *argc, char ***argv);
int profi_mpi_Init_thread(profi_mpi_function next, int *argc, char ***argv, int required,
			  int *provided);
#if PROFI_HAS_MPI_4_CALLS
int profi_mpi_Session_init(profi_mpi_function next, MPI_Info info, MPI_Errhandler handler,
			   MPI_Session *session);
#endif
int profi_mpi_Finalize(profi_mpi_function next);
int profi_mpi_Abort(profi_mpi_function next, MPI_Comm comm, int code);
int profi_mpi_Pcontrol(profi_mpi_function next, int level);
void profi_mpi_check_joined(void);
bool profi_mpi_is_running(void);

/* merge.c */
bool profi_mpi_plan_merge(bool is_spawned); /* as MPI begins; false if there will be none */
void profi_mpi_merge_world(void);

/* link.c */
int profi_mpi_report(MPI_Comm comm, const char *outputs);
int profi_mpi_query(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size);

#endif
