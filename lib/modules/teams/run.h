/* SPDX-License-Identifier: MIT */
/* Between the library that prof run preloads and the module that it loads for gcc's OpenMP. */
#ifndef PROFI_TEAMS_RUN_H
#define PROFI_TEAMS_RUN_H

#include "modules/teams.h"

#define PROFI_GOMP_MODULE "libprof-gomp.so"

/* Gives what to call in place of the runtime's function, which is at this place in entries.def. */
typedef uintptr_t (*profi_gomp_follower)(profi_next_finder find_next, unsigned entry,
					 uintptr_t function);
uintptr_t prof_impl_gomp_follow(profi_next_finder find_next, unsigned entry, uintptr_t function);

#endif
