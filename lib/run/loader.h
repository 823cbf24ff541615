/* SPDX-License-Identifier: MIT */
/*
 * The library that prof run preloads. Only the process that makes MPI calls knows which MPI it has,
 * so this one belongs to none: it stands in for each wrapped call, and leads it to the module that
 * fits.
 */
#ifndef PROFI_RUN_LOADER_H
#define PROFI_RUN_LOADER_H

/* Any function; it is cast to another type before it is called. */
typedef void (*profi_run_function)(void);

/* Where a call such as "PMPI_Send" leads when made by its plain name; NULL if nothing defines it.
 */
profi_run_function profi_run_target(const char *name);

#endif
