/* SPDX-License-Identifier: MIT */
/* For the build alone, which preprocesses it to learn which MPI the compiler wrapper stands for. */
#include <mpi.h>

/* clang-format off */
#if MPI_VERSION * 10 + MPI_SUBVERSION < 31
#elif defined(OPEN_MPI)
kind openmpi
#elif defined(MPICH)
kind mpich
#else
kind mpi
#endif
