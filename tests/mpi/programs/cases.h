/* SPDX-License-Identifier: MIT */
/* For programs that run many cases, each in an event whose counts a test then checks. */
#ifndef TESTS_MPI_CASES_H
#define TESTS_MPI_CASES_H

#include <mpi.h>
#include <prof.h>
#include <stdio.h>

/* With -DLARGE_COUNTS, every call that has an MPI 4 form with large counts takes that form. */
#ifdef LARGE_COUNTS
#define SIZED(name) MPI_##name##_c
typedef MPI_Count count_t;
typedef MPI_Aint offset_t;
#else
#define SIZED(name) MPI_##name
typedef int count_t;
typedef int offset_t;
#endif

#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define HAS_MPI_4
#endif

/* MPICH defines this as address 1, which gcc 12 warns of wherever it can see that. */
static MPI_Status *volatile no_statuses __attribute__((unused)) = MPI_STATUSES_IGNORE;

#define CASE(name, ...)           \
	do {                      \
		PROF_START(name); \
		__VA_ARGS__;      \
		PROF_STOP(name);  \
	} while (0)

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)

static inline void check_at(int holds, const char *condition, const char *file, int line)
{
	if (!holds) {
		fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
		MPI_Abort(MPI_COMM_WORLD, 1);
	}
}

/* Ranks fit the numbers that the tests expect only in a job of this size. */
static inline int rank_of(int ranks)
{
	int rank, size;

	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	CHECK(size == ranks);
	return rank;
}

/* A barrier that prof does not see. */
static inline void meet(void)
{
	PMPI_Barrier(MPI_COMM_WORLD);
}

/* The text lasts until the next call. */
static inline const char *joined(const char *first, const char *second)
{
	static char text[128];

	snprintf(text, sizeof text, "%s%s", first, second);
	return text;
}

#endif
