/* SPDX-License-Identifier: MIT */
/* The figures of MPI calls by the place that they are made from. */
#ifndef PROFI_HOTSPOTS_CALLERS_H
#define PROFI_HOTSPOTS_CALLERS_H

#include "core/log/log.h"
#include "profile/profile.h"

/* As profi_observer's member of that name. */
struct profi_caller *profi_caller_new(struct profi_log *log, uintptr_t return_address);

/* This needs the registry's lock. */
void profi_callers_restart(void);

int profi_callers_collect(struct profi_profile *profile);

#endif
