/* SPDX-License-Identifier: MIT */
/* Whom a thread's open call of a module waits for, so that a hang can be explained. */
#ifndef PROFI_PARTNER_H
#define PROFI_PARTNER_H

#include <prof.h>

struct profi_partner {
	prof_event_t event; /* of the call that this describes; 0 if there is none */
};

#endif
