/* SPDX-License-Identifier: MIT */
/*
 * A Fortran program names no C function of MPI, so nothing would draw the wrappers out of the
 * archive. These two do, and only pass the call on: the counting is done by the detours. They never
 * read an argument, and the standard ABI has no MPI_Fint to declare one with.
 */
#ifndef PROFI_MPI_FORTRAN_H
#define PROFI_MPI_FORTRAN_H

#include "modules/mpi/module.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists */
#define PROFI_FORTRAN_ENTRY(name, library, parameters, arguments) \
	void library parameters; \
	__attribute__((weak, visibility("default"))) void name parameters; \
	void name parameters \
	{ \
		__typeof__(library) *next = (__typeof__(library) *)profi_mpi_next_symbol(#name); \
		(next ? next : library) arguments; \
		profi_mpi_elected()->check_joined(); \
	}

#define PROFI_FORTRAN_ENTRIES(prefix, suffix) \
	PROFI_FORTRAN_ENTRY(mpi_init##suffix, prefix##_init##suffix, (void *error), (error)) \
	PROFI_FORTRAN_ENTRY(mpi_init_thread##suffix, prefix##_init_thread##suffix, \
			    (void *required, void *provided, void *error), \
			    (required, provided, error))
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
