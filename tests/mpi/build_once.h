/* SPDX-License-Identifier: MIT */
/* Compiling takes as long as a small job, so tests that run the same program share one build. */
#ifndef TESTS_MPI_BUILD_ONCE_H
#define TESTS_MPI_BUILD_ONCE_H

#include <fcntl.h>
#include <unistd.h>

#include "launch.h"

/* Like mpi_build with -lprof, for one name in each test program. */
static inline void build_once(const struct mpi *mpi, const char *name)
{
	/* An open file outlasts the scratch folder in which it was built. */
	static int built[2] = {-1, -1};
	int *fd = &built[mpi == &mpich];

	if (*fd >= 0) {
		assert_quiet(run_shell("cp /proc/%d/fd/%d %s", (int)getpid(), *fd, name));
		return;
	}
	mpi_build(mpi, name, "-lprof");
	*fd = open(name, O_RDONLY | O_CLOEXEC);
	assert_return_code(*fd, errno);
}

#endif
