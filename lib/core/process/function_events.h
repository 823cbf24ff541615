/* SPDX-License-Identifier: MIT */
/* The event of a function that the compiler has instrumented. */
#ifndef PROFI_FUNCTION_EVENTS_H
#define PROFI_FUNCTION_EVENTS_H

#include "core/log/log.h"

/* For the function that begins there, on the log's thread. NULL if it cannot be had now. */
const struct profi_name *profi_function_event(struct prof_impl_log *self, uintptr_t address);

#endif
