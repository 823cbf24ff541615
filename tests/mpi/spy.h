/* SPDX-License-Identifier: MIT */
/* Seeing every MPI call that prof makes for its own ends. */
#ifndef TESTS_MPI_SPY_H
#define TESTS_MPI_SPY_H

#include "launch.h"

static inline void build_with_spy(const struct mpi *mpi, const char *name)
{
	mpi_build(mpi, name,
		  format(MPI_PROGRAMS "spy.c -DSPIED=\"$(nm -uP '%s/libprof.a' | sed -n "
				      "'s/^\\(PMPI_[^ ]*\\) .*/SPY(\\1)/p' | sort -u | xargs)\""
				      " -lprof -ldl",
			 mpi->build));
}

/* Lines of "COUNT NAME" over all ranks, since the last time that it was asked. */
static inline const char *spied_calls(void)
{
	return assert_success(run_shell("sort spy.log | uniq -c && rm spy.log"))->out;
}

#endif
