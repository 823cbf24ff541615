/* SPDX-License-Identifier: MIT */
/* Callbacks for the begin and end of events and for changes of stage. */
#ifndef PROFI_HOOKS_H
#define PROFI_HOOKS_H

#include "core/state/names.h"

enum {
	PROFI_MAX_SUBSCRIBERS = 16
};

struct profi_log;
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

int profi_subscribe(const struct prof_hooks *hooks, uint64_t *id);
int profi_unsubscribe(uint64_t id);

/* PROFI_MAX_SUBSCRIBERS if no place has this id. Needs the lock. */
uint32_t profi_hooks_place(uint64_t id);

/* False if the copy is out of date, but in use by a callback further up the stack. */
bool profi_hooks_refresh(struct profi_thread_hooks *hooks);

/* For a thread whose callbacks will never return. */
void profi_hooks_abandon_callbacks(struct profi_thread_hooks *hooks);

void profi_hooks_stage(struct profi_log *log);

#endif
