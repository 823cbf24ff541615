/* SPDX-License-Identifier: MIT */
/* Running programs/job.c until something ends it. */
#ifndef TESTS_ENDINGS_JOB_H
#define TESTS_ENDINGS_JOB_H

#include "mpi/launch.h"

#define PROF "'" BUILD_DIR "/bin/prof'"

static inline void build_job(const struct mpi *mpi)
{
	assert_quiet(mpi_compile(mpi, "mpicc",
				 "-pthread '" SOURCE_DIR
				 "/tests/endings/programs/job.c' -o job -lprof"));
}

/* Once the job is ready, the shell runs the ending, in which $launcher is a process ID. */
static inline const struct run *end_job(const struct mpi *mpi, int ranks, const char *command,
					const char *ending)
{
	return run_shell("rm -f ready; %s %s %s -n %d env %s & launcher=$!\n"
			 "while [ ! -e ready ] && kill -0 $launcher; do sleep 0.05; done\n"
			 "%s; wait",
			 mpi->launch_env, mpi_tool(mpi, "mpiexec"), mpi->launch_options, ranks,
			 command, ending);
}

#endif
