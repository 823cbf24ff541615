/* SPDX-License-Identifier: MIT */
/* What a log keeps of the program's hooks. */
#ifndef PROFI_SUBSCRIBERS_H
#define PROFI_SUBSCRIBERS_H

#include "core/state/names.h"

enum {
	PROFI_MAX_SUBSCRIBERS = 16
};

struct profi_node;

struct profi_subscriber {
	uint64_t id;    /* these count up, and are never used again */
	uint32_t place; /* among the slots of a frame; a later subscriber may get the same */
	struct prof_hooks hooks;
};

/* A thread's own copy of the subscribers, oldest first, so that calling them takes no lock. */
struct profi_thread_hooks {
	bool want_events;
	bool running;                            /* a callback; what it records calls no hooks */
	uint64_t calling[PROFI_MAX_SUBSCRIBERS]; /* by place: the id that prof_unsubscribe waits on
						  */
	struct profi_node *ending; /* whose end callbacks run; NULL for a call that was dropped */
	int *errno_place;          /* the thread's own, which takes a call into libc to find */
	uint64_t subscriptions;
	uint32_t count;
	struct profi_subscriber subscribers[PROFI_MAX_SUBSCRIBERS];
};

/* What an open call keeps for the end callbacks. */
struct profi_hook_frame {
	uint64_t last_id; /* the newest subscriber that saw the begin; 0 if none did */
	const struct profi_name *stage;
	uint64_t slots[PROFI_MAX_SUBSCRIBERS];
};

#endif
