/* SPDX-License-Identifier: MIT */
/* Classes, and the rules that switch events off. */
#ifndef PROFI_SWITCHES_H
#define PROFI_SWITCHES_H

#include "core/state/settings.h"

extern struct profi_setting profi_events_off_setting PROF_IMPL_HIDDEN;
extern struct profi_setting profi_classes_off_setting PROF_IMPL_HIDDEN;

int profi_set_class(prof_event_t event, const char *class_name);
int profi_switch_class(const char *pattern, int on);
int profi_switch_events(const char *pattern, int on);

/* With the lock, as prof starts. */
void profi_switches_start(void);

/* Sets the reader of edges.h, or with NULL ends that. */
void profi_read_edges(void (*read)(void));

#endif
