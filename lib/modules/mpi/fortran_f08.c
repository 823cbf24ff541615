/* SPDX-License-Identifier: MIT */
/* For the mpi_f08 module. A file of its own, since a program may link only one of the bindings. */
#include "modules/mpi/fortran.h"

#ifdef MPICH
PROFI_FORTRAN_ENTRIES(pmpir, _f08_)
#else
PROFI_FORTRAN_ENTRIES(pmpi, _f08_)
#endif
