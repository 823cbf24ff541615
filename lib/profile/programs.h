/* SPDX-License-Identifier: MIT */
/*
 * The executables of a run, and the ranks on which each ran. Once a merge has brought several
 * together, every stage begins with its program's name, as in "ocean/main". So their figures stay
 * apart in all that goes by stage and name.
 */
#ifndef PROFI_PROGRAMS_H
#define PROFI_PROGRAMS_H

#include "profile/profile.h"

static inline bool profi_profile_is_coupled(const struct profi_profile *profile)
{
	return profile->programs.count > 1;
}

/* Building. Each finds or adds, and fails only for want of memory. */
struct profi_program *profi_profile_program(struct profi_profile *profile, const char *file,
					    uint32_t fingerprint);
int profi_program_add_ranks(struct profi_program *program, struct profi_rank_range range);
int profi_profile_add_program(struct profi_profile *profile, const char *file, uint32_t fingerprint,
			      uint32_t rank);

/* The program after the given one, or with NULL the first: by lowest rank, then by file. */
const struct profi_program *profi_programs_next(const struct profi_profile *profile,
						const struct profi_program *previous);

/* Adds the ranks of all its programs to a list. */
int profi_programs_list_ranks(struct profi_program *list, const struct profi_profile *profile);

uint64_t profi_program_ranks(const struct profi_program *program);

/* The ranks that could have been in a stage, which are its program's or else all, and the first. */
uint64_t profi_stage_ranks(const struct profi_profile *profile, const char *stage);
uint32_t profi_stage_first_rank(const struct profi_profile *profile, const char *stage);

/* The name that its program gave it. */
const char *profi_stage_own_name(const struct profi_profile *profile, const char *stage);

/* Parts of the merge. Whether the stages of the two need new names before they can meet. */
bool profi_programs_differ(const struct profi_profile *a, const struct profi_profile *b);

/* Adds the programs of another part of the run, and renames the stages of into to suit. */
int profi_programs_merge(struct profi_profile *into, const struct profi_profile *from);

/* Different runs compare by their stages as they are, so only the names in those are kept. */
int profi_programs_append(struct profi_profile *into, const struct profi_profile *from);

#endif
