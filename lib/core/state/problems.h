/* SPDX-License-Identifier: MIT */
/* What was dropped or mismatched: counted by kind and name, and warned of once. */
#ifndef PROFI_PROBLEMS_H
#define PROFI_PROBLEMS_H

#include "core/state/registry.h"

struct profi_problem_record {
	struct profi_problem_record *next;
	struct profi_problem_record *same_name;
	struct profi_name *name;
	const struct profi_name *message;
	enum profi_problem_kind kind;
	uint64_t count;
	bool is_withheld; /* its warning was left to rank 0 */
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
int profi_problems_collect(const struct profi_registry *registry, struct profi_profile *profile);
void profi_problems_forget(void);

#endif
