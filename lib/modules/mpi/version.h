/* SPDX-License-Identifier: MIT */
/* What MPI has, by the macros of mpi.h, which comes first. Large counts go by MPI_VERSION alone. */
#ifndef PROFI_MPI_VERSION_H
#define PROFI_MPI_VERSION_H

/* Open MPI 5 has the new calls of MPI 4, but not its large counts, and so says that it is 3.1. */
#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define PROFI_HAS_MPI_4_CALLS 1
#else
#define PROFI_HAS_MPI_4_CALLS 0
#endif

#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
#define PROFI_HAS_MPI_4_1_CALLS 1
#else
#define PROFI_HAS_MPI_4_1_CALLS 0
#endif

/* The list of MPI_Pready_list, which only some declare const. */
#define PROFI_MPI_PARTITIONS                                                   \
	__typeof__(_Generic(PMPI_Pready_list, int (*)(int, int *, MPI_Request) \
			    : (int *)0, default                                \
			    : (const int *)0))

/* MPI 4.1 deprecates the names that end in _x. */
#if MPI_VERSION >= 4
#define PROFI_MPI_LARGE(name) PMPI_##name##_c
#else
#define PROFI_MPI_LARGE(name) PMPI_##name##_x
#endif

#endif
