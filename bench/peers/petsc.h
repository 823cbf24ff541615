/* SPDX-License-Identifier: MIT */
/* PETSc's logging, with its events registered beforehand. */
#ifndef BENCH_PETSC_H
#define BENCH_PETSC_H

#include <petscsys.h>

#include "handles.h"

#define peer_start(event) ((void)PetscLogEventBegin(event, 0, 0, 0, 0))
#define peer_stop(event) ((void)PetscLogEventEnd(event, 0, 0, 0, 0))

#include "peer.h"

#undef PROF_FLOPS
#define PROF_FLOPS(n) ((void)PetscLogFlops((PetscLogDouble)(n)))

#endif
