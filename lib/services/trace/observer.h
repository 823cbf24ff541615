/* SPDX-License-Identifier: MIT */
/* Makes records and steps of what threads do, in the cases that STOP's short way leaves out. */
#ifndef PROFI_TRACE_OBSERVER_H
#define PROFI_TRACE_OBSERVER_H

#include "core/state/observer.h"

extern const struct profi_observer profi_trace_observer PROF_IMPL_HIDDEN;

#endif
