/* SPDX-License-Identifier: MIT */
/* From sets.c, or from absent.c in a build without PAPI. */
#ifndef PROFI_PAPI_SOURCE_H
#define PROFI_PAPI_SOURCE_H

#include "services/counters/counters.h"

extern const struct profi_counter_source profi_counter_source PROF_IMPL_HIDDEN;

#endif
