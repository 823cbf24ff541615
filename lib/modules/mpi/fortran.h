/* SPDX-License-Identifier: MIT */
/*
 * A Fortran program names no C function of MPI, so nothing would draw the wrappers out of the
 * archive. These two do, and only pass the call on: the counting is done by the detours. The
 * standard ABI has no MPI_Fint to declare their arguments with.
 */
#ifndef PROFI_MPI_FORTRAN_H
#define PROFI_MPI_FORTRAN_H

#include "modules/mpi/module.h"

/* Only a static link has neither a next definition nor the library's own. Its bindings set
 * themselves up at their first call, or need nothing. A Fortran INTEGER is an int by default. */
static inline void profi_fortran_init_in_c(void *required, void *provided, void *error)
{
	int result = required ? PMPI_Init_thread(NULL, NULL, *(int *)required, provided)
			      : PMPI_Init(NULL, NULL);

	if (error)
		*(int *)error = result;
}

/* The library's is weak, as another library may draw these in while the link names no binding. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists */
#define PROFI_FORTRAN_ENTRY(name, library, parameters, arguments, in_c) \
	__attribute__((weak)) void library parameters; \
	__attribute__((weak, visibility("default"))) void name parameters; \
	void name parameters \
	{ \
		__typeof__(library) *next = (__typeof__(library) *)profi_mpi_next_symbol(#name); \
		if (next || library) \
			(next ? next : library) arguments; \
		else \
			profi_fortran_init_in_c in_c; \
		profi_mpi_elected()->check_joined(); \
	}

#define PROFI_FORTRAN_ENTRIES(prefix, suffix) \
	PROFI_FORTRAN_ENTRY(mpi_init##suffix, prefix##_init##suffix, (void *error), (error), \
			    (NULL, NULL, error)) \
	PROFI_FORTRAN_ENTRY(mpi_init_thread##suffix, prefix##_init_thread##suffix, \
			    (void *required, void *provided, void *error), \
			    (required, provided, error), (required, provided, error))
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
