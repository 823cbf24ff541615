/* SPDX-License-Identifier: MIT */
/* What the module in teams/, which follows OpenMP's regions in every program, offers the others. */
#ifndef PROFI_TEAMS_H
#define PROFI_TEAMS_H

#include "core/process/calls.h"

/* The event of a construct, from its call's return address and its body. 0 if it has none. */
typedef prof_event_t (*profi_construct_namer)(const char *construct, uintptr_t code,
					      uintptr_t body);

/* Gives the next definition of a name after that in the library which prof run preloads, or 0. */
typedef uintptr_t (*profi_next_finder)(const char *name);

struct profi_teams_calls {
	/* Follows the objects that have been loaded since it last ran. Takes the loader's lock. */
	void (*scan)(void);

	/*
	 * For prof run: regions on libgomp get rows from now on. It scans, and gives what to call
	 * in place of the runtime's function, which is at this position in entries.def.
	 */
	uintptr_t (*add_rows)(profi_construct_namer name, profi_next_finder find_next,
			      unsigned entry, uintptr_t function);

	/* The body that gcc's code passed in this thread's latest call, if that returns there. */
	uintptr_t (*body_passed_at)(uintptr_t code);

	/* Whether a return address is in prof, which it is after a tail call from a body. */
	bool (*is_body_caller)(uintptr_t code);

	/* An OMPT tool of prof's hears of every region, so none goes unseen. */
	void (*leave_to_tool)(void);
};

extern const struct profi_feature profi_teams_feature PROF_IMPL_HIDDEN;

static inline const struct profi_teams_calls *profi_teams(void)
{
	return profi_feature_calls(&profi_teams_feature);
}

#endif
