/* SPDX-License-Identifier: MIT */
/* What was dropped or mismatched: counted by kind and name, and warned of once. */
#ifndef PROFI_PROBLEMS_H
#define PROFI_PROBLEMS_H

#include "profile/profile.h"

enum profi_problem_kind {
	PROFI_STRAY_STOP,
	PROFI_OVERLAP,
	PROFI_LEFT_OPEN,
	PROFI_STRAY_POP,
	PROFI_BAD_NAME,
	PROFI_BAD_HANDLE,
	PROFI_BAD_FLOPS,
	PROFI_BAD_BYTES,
	PROFI_NAME_LIMIT,
	PROFI_DEPTH_LIMIT,
	PROFI_TREE_LIMIT,
	PROFI_OUT_OF_MEMORY,
	PROFI_CLOCK_BACKWARDS,
	PROFI_BAD_SETTING,
	PROFI_OUTPUT_FAILED,
	PROFI_UNCOUNTED,
	PROFI_RANK_MISSING,
	PROFI_PROBLEM_KINDS,
};

/* Counts one; a misuse aborts under PROF_STRICT. The file may be NULL. */
__attribute__((cold, format(printf, 5, 6))) void profi_problem(enum profi_problem_kind kind,
							       const char *name, const char *file,
							       int line, const char *format, ...);
__attribute__((cold)) void profi_problem_no_memory(const char *name);

const char *profi_problem_key(enum profi_problem_kind kind);
bool profi_problem_is_known(enum profi_problem_kind kind, const char *name);

/* Gives the warnings that other ranks left to this one. */
void profi_problems_warn_of_others(const struct profi_profile *merged);

/* Gives the warnings that this rank left to rank 0, once it is clear that no merge will come. */
void profi_problems_warn_of_withheld(void);

/* These two need the lock. */
int profi_problems_collect(struct profi_profile *profile);
void profi_problems_forget(void);

#endif
