/* SPDX-License-Identifier: MIT */
/* Sharing PAPI with a program that uses it too. The program always comes first. */
#ifndef PROFI_PAPI_SHARING_H
#define PROFI_PAPI_SHARING_H

#include <stdbool.h>

enum {
	PROFI_PAPI_ALL_COMPONENTS = -1000 /* no error code of PAPI's */
};

/* Those of these with a text give NULL, or why prof must not count. */

/*
 * Once, before the others, and with the turn. Loads PAPI and the components of these lasting lists
 * of counters, and leads the program's calls through prof from then on.
 */
const char *profi_papi_share(const char *list, const char *flops);

/* Makes PAPI ready again if this is the child of a fork. */
const char *profi_papi_follow_fork(void);

/* The rest needs prof's lock. */

/* Makes PAPI ready for this thread. */
const char *profi_papi_enter(void);

/* Takes the calling thread out of PAPI, unless the program may need it there. */
void profi_papi_leave(void);

/* Whether the program has PAPI initialised. */
bool profi_papi_is_shared(void);

/* Sets that outlast the program's PAPI_shutdown. */
int profi_papi_create_own(int *set);
void profi_papi_discard_own(int set);

/* From sets.c: gives up the calling thread's counters of a component, because of this call. */
void profi_papi_yield(int component, const char *call);

#endif
