/* SPDX-License-Identifier: MIT */
/* Building programs for Open MPI and for MPICH, and running them on shared memory and loopback. */
#ifndef TESTS_MPI_LAUNCH_H
#define TESTS_MPI_LAUNCH_H

#include "support/json_details.h"
#include "support/test.h"

/* For a command line, as in MPI_PROGRAMS "ring.c". */
#define MPI_PROGRAMS "'" SOURCE_DIR "/tests/mpi/programs'/"

struct mpi {
	const char *name;
	const char *cc;
	const char *build; /* the folder of its libprof.a */
	const char *launch_env;
	const char *launch_options;
};

/* It leaks from components that it has unloaded by the end, which no suppression can name. */
static const struct mpi openmpi = {
	"openmpi",
	OPENMPI_CC,
	OPENMPI_BUILD,
	"OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
	"OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm,pt2pt OMPI_MCA_oob_tcp_if_include=lo "
	"OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_mpi_yield_when_idle=1 "
	"HWLOC_PLUGINS_PATH=/dev/null ASAN_OPTIONS=detect_leaks=0",
	"--oversubscribe --bind-to none",
};

/* Its ranks poll without yielding, so more than a few are slow on a small machine. */
static const struct mpi mpich = {
	"mpich",
	MPICH_CC,
	MPICH_BUILD,
	"UCX_TLS=self,sm HWLOC_PLUGINS_PATH=/dev/null",
	"-launcher fork -hosts 127.0.0.1 -iface lo",
};

/* MPI_TEST(name) { ... } is two tests, whose body has `mpi`. MPI_TEST_ON(name, mpich) is one. */
#define MPI_TEST(name)                           \
	static void name(const struct mpi *mpi); \
	MPI_VARIANT(name, openmpi)               \
	MPI_VARIANT(name, mpich)                 \
	static void name(const struct mpi *mpi)
#define MPI_TEST_ON(name, which)                 \
	static void name(const struct mpi *mpi); \
	MPI_VARIANT(name, which)                 \
	static void name(const struct mpi *mpi)
/* An MPI_TEST that is heavy on Open MPI too. On MPICH, every test is. */
#define HEAVY_MPI_TEST(name)                      \
	static void name(const struct mpi *mpi);  \
	MPI_VARIANT_AS(HEAVY_TEST, name, openmpi) \
	MPI_VARIANT(name, mpich)                  \
	static void name(const struct mpi *mpi)
#define MPI_VARIANT(name, which) MPI_VARIANT_AS(TEST_ON_##which, name, which)
#define MPI_VARIANT_AS(kind, name, which)    \
	kind(name##_on_##which)              \
	{                                    \
		require_command((which).cc); \
		name(&(which));              \
	}
#define TEST_ON_openmpi TEST
#if SANITIZED
#define TEST_ON_mpich(name) __attribute__((unused)) static void name(void)
#else
#define TEST_ON_mpich HEAVY_TEST
#endif

static inline void require_command(const char *name)
{
	if (run_shell("command -v %s", name)->status != 0)
		skip_for_lack_of(name);
}

/* The "mpiexec", "mpif90" or "mpicxx" that goes with this MPI's mpicc. */
static inline const char *mpi_tool(const struct mpi *mpi, const char *tool)
{
	const char *slash = strrchr(mpi->cc, '/');
	const char *name = strstr(slash ? slash : mpi->cc, "mpicc");

	if (!name)
		fail_with("cannot tell the name of %s from that of %s", tool, mpi->cc);
	return format("%.*s%s%s", (int)(name - mpi->cc), mpi->cc, tool, name + strlen("mpicc"));
}

static inline const char *mpi_module(const struct mpi *mpi)
{
	return format("%s/prof/libprof-%s.so", mpi->build, mpi->name);
}

/* Runs a compiler wrapper that can find prof's headers, -lprof and -lprof-core. */
static inline const struct run *mpi_compile(const struct mpi *mpi, const char *tool,
					    const char *arguments)
{
	return run_shell("%s " SANITIZER_FLAGS " -I'" SOURCE_DIR "/include' -L'%s' -L'" BUILD_DIR
			 "' %s",
			 mpi_tool(mpi, tool), mpi->build, arguments);
}

/* Makes ./NAME from programs/NAME.c. The flags follow the source, and are often just -lprof. */
static inline void mpi_build(const struct mpi *mpi, const char *name, const char *flags)
{
	assert_quiet(mpi_compile(
		mpi, "mpicc",
		format("-D_GNU_SOURCE -pthread " MPI_PROGRAMS "%s.c -o %s %s", name, name, flags)));
}

/* The launcher with any arguments, such as "-n 1 ./a : -n 2 env PROF_ENABLE=0 ./a". */
static inline const struct run *mpi_launch(const struct mpi *mpi, const char *arguments)
{
	return run_shell("%s %s %s %s", mpi->launch_env, mpi_tool(mpi, "mpiexec"),
			 mpi->launch_options, arguments);
}

/* The command may begin with variables, which only the ranks get: "PROF_STRICT=1 ./ring 3". */
static inline const struct run *mpi_run(const struct mpi *mpi, int ranks, const char *command)
{
	return mpi_launch(mpi, format("-n %d env %s", ranks, command));
}

/* Runs a job that must succeed with no warning and no problem, and gives its merged profile. */
static inline json_t *mpi_profile(const struct mpi *mpi, int ranks, const char *command)
{
	const struct run *run;
	json_t *profile;

	remove("run.json");
	run = assert_success(mpi_run(mpi, ranks, format("PROF_OUTPUT=run.json %s", command)));
	assert_string_equal(warnings(run), "");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), ranks);
	return profile;
}

/* For the keys that a profile leaves out where they are 0. */
static inline uint64_t count_or_0(const json_t *row, const char *key)
{
	return json_object_get(row, key) ? count_of(row, key) : 0;
}

#endif
