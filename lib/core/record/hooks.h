/* SPDX-License-Identifier: MIT */
/* Callbacks for the begin and end of events and for changes of stage. */
#ifndef PROFI_HOOKS_H
#define PROFI_HOOKS_H

#include "core/log/log.h"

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
