/* SPDX-License-Identifier: MIT */
/* For mpif.h and the mpi module. */
#include "modules/mpi/fortran.h"

PROFI_FORTRAN_ENTRIES(pmpi, _)
