/* SPDX-License-Identifier: MIT */
/*
 * The library that prof run preloads. Only the process that makes MPI calls knows which MPI it has,
 * so this one belongs to none: it stands in for each wrapped call, and leads it to the module that
 * fits.
 */
#ifndef PROFI_MPI_LOADER_H
#define PROFI_MPI_LOADER_H

#include "base/elf/next_definition.h"

/* A call leads to the module's wrapper, or straight on if the caller's MPI has no module. */
extern const struct profi_replaced profi_loader_mpi;

#endif
