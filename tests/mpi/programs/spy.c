/* SPDX-License-Identifier: MIT */
/*
 * Stands between prof's archive and MPI, and appends to spy.log the name of each function that prof
 * calls. The build defines SPIED as SPY(PMPI_Send) and so on, for all that the archive imports.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "../../link/programs/check.h"

/* MPI takes only integers and pointers, and at most this many, so one type passes any call on. */
#define PARAMETERS                                                                          \
	intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f, intptr_t g, \
		intptr_t h, intptr_t i, intptr_t j, intptr_t k, intptr_t l, intptr_t m
typedef intptr_t (*any_function)(PARAMETERS);

static any_function note(const char *name)
{
	int (*finalized)(int *flag) = (int (*)(int *))dlsym(RTLD_NEXT, "PMPI_Finalized");
	int fd = open("spy.log", O_WRONLY | O_CREAT | O_APPEND, 0600);
	int has_ended = 0;

	finalized(&has_ended);
	CHECK(dprintf(fd, "%s%s\n", name, has_ended ? " after the end" : "") > 0);
	close(fd);
	return (any_function)dlsym(RTLD_NEXT, name);
}

/* Hidden, so that MPI's calls to itself stay out of the log. */
#define SPY(name)                                                          \
	__attribute__((visibility("hidden"))) intptr_t name(PARAMETERS)    \
	{                                                                  \
		return note(#name)(a, b, c, d, e, f, g, h, i, j, k, l, m); \
	}

#ifndef SPIED
#define SPIED SPY(PMPI_Send)
#endif
SPIED
