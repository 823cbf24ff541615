/* SPDX-License-Identifier: MIT */
/* What was dropped or mismatched: counted by kind and name, and warned of once. */
#ifndef PROFI_PROBLEMS_H
#define PROFI_PROBLEMS_H

#include "core/state/registry.h"
#include "core/state/settings.h"
#include "profile/profile.h"

/* The kinds that the core has, or that several features share. Each declares its others. */
#define PROFI_STRAY_STOP PROFI_PROBLEM_KIND("stray_stop")
#define PROFI_OVERLAP PROFI_PROBLEM_KIND("overlap")
#define PROFI_LEFT_OPEN PROFI_PROBLEM_KIND("left_open")
#define PROFI_STRAY_POP PROFI_PROBLEM_KIND("stray_pop")
#define PROFI_BAD_NAME PROFI_PROBLEM_KIND("bad_name")
#define PROFI_BAD_HANDLE PROFI_PROBLEM_KIND("bad_handle")
#define PROFI_BAD_FLOPS PROFI_PROBLEM_KIND("bad_flops")
#define PROFI_BAD_BYTES PROFI_PROBLEM_KIND("bad_bytes")
#define PROFI_NAME_LIMIT PROFI_PROBLEM_KIND("name_limit")
#define PROFI_DEPTH_LIMIT PROFI_PROBLEM_KIND("depth_limit")
#define PROFI_TREE_LIMIT PROFI_PROBLEM_KIND("tree_limit")
#define PROFI_OUT_OF_MEMORY PROFI_PROBLEM_KIND("out_of_memory")
#define PROFI_CLOCK_BACKWARDS PROFI_PROBLEM_KIND("clock_backwards")
#define PROFI_BAD_SETTING PROFI_PROBLEM_KIND("bad_setting")
#define PROFI_OUTPUT_FAILED PROFI_PROBLEM_KIND("output_failed")
#define PROFI_UNCOUNTED PROFI_PROBLEM_KIND("uncounted")
#define PROFI_UNSAMPLED PROFI_PROBLEM_KIND("unsampled")
#define PROFI_COUNTER_UNAVAILABLE PROFI_PROBLEM_KIND("counter_unavailable")
#define PROFI_DEVICE_UNTIMED PROFI_PROBLEM_KIND("device_untimed")

extern struct profi_setting profi_strict_setting PROF_IMPL_HIDDEN;

struct profi_problem_record {
	struct profi_problem_record *next;
	struct profi_problem_record *same_name;
	struct profi_name *name;
	const struct profi_name *message;
	uint32_t kind; /* a position among the registry's keys */
	uint64_t count;
	bool is_withheld; /* its warning was left to rank 0 */
};

/* Counts one; a misuse aborts under PROF_STRICT. The file may be NULL. */
__attribute__((cold, format(printf, 5, 6))) void profi_problem(const char *kind, const char *name,
							       const char *file, int line,
							       const char *format, ...);
void profi_module_problem(const char *kind, const char *name, const char *why);
__attribute__((cold)) void profi_problem_no_memory(const char *name);

bool profi_problem_is_known(const char *kind, const char *name);

/* Gives the warnings that other ranks left to this one. */
void profi_problems_warn_of_others(const struct profi_profile *merged);

/* Gives the warnings that this rank left to rank 0, once it is clear that no merge will come. */
void profi_problems_warn_of_withheld(void);

/* These two need the lock. */
int profi_problems_collect(const struct profi_registry *registry, struct profi_profile *profile);
void profi_problems_forget(void);

#endif
