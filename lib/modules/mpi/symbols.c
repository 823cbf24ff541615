/* SPDX-License-Identifier: MIT */
/* A real symbol for each inline function of prof_mpi.h, and for those alone. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <prof.h>

#undef PROF_IMPL_INLINE
#define PROF_IMPL_INLINE
#include <prof_mpi.h>
