/* SPDX-License-Identifier: MIT */
/* For mpif.h and the mpi module. */
#include "mpi/fortran.h"

PROFI_FORTRAN_ENTRIES(pmpi, _)
