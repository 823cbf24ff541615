/* SPDX-License-Identifier: MIT */
/*
 * An MPI_ function for each call of calls.def, for any MPI.
 *
 * Handles are integers in one MPI and pointers in another, but no call has an argument that is
 * neither. So each passes on as many machine words as the longest call can fill, whatever
 * they hold.
 */
#include <stdint.h>

#include "modules/mpi/loader/loader.h"

/* The calls of every version; an MPI that lacks one is never asked for it. */
#define MPI_VERSION 4
#define MPI_SUBVERSION 1
#include "modules/mpi/wrapper_forms.h"

#define WORDS                                                                                      \
	uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, \
		uintptr_t h, uintptr_t i, uintptr_t j, uintptr_t k, uintptr_t l, uintptr_t m,      \
		uintptr_t n
#define PASSED a, b, c, d, e, f, g, h, i, j, k, l, m, n

typedef int (*entry)(WORDS);

/* For a program that looks for MPI by this name, and has none. Only 0 is success in every MPI. */
static int fail(void)
{
	return 1;
}

/* Out of line, so that an entry is small. */
__attribute__((noinline)) static entry follow(const struct profi_target **targets, const char *name,
					      uintptr_t caller)
{
	profi_any_function function = profi_target_of(targets, &profi_loader_mpi, name, caller);

	return (entry)(function ? function : (profi_any_function)fail);
}

/* The empty asm forbids a tail call. That may write the words back where they were, and those that
 * are no arguments are the caller's variables, which another thread may be changing. */
/* clang-format off */
#define WRAP(name, ...) \
	__attribute__((visibility("default"))) int MPI_##name(WORDS); \
	int MPI_##name(WORDS) \
	{ \
		static const struct profi_target *targets; \
		uintptr_t caller = (uintptr_t)__builtin_return_address(0); \
		int result = follow(&targets, "MPI_" #name, caller)(PASSED); \
		__asm__ volatile("" : "+r"(result)); \
		return result; \
	}
#include "modules/mpi/calls.def"
/* clang-format on */
