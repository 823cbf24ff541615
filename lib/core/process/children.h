/* SPDX-License-Identifier: MIT */
/* Counting the children of forks that record and leave no report, as by ending in _exit. */
#ifndef PROFI_CHILDREN_H
#define PROFI_CHILDREN_H

#include "core/state/observer.h"

extern const struct profi_observer profi_children_observer PROF_IMPL_HIDDEN;

/* This process has written a report, or has found that it has nothing to put in one. */
void profi_children_note_report(void);

#endif
