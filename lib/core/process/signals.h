/* SPDX-License-Identifier: MIT */
/* prof's handler stands in for the default action of the signals that end a job, and no other. */
#ifndef PROFI_SIGNALS_H
#define PROFI_SIGNALS_H

#include <signal.h>

#include "core/state/settings.h"

extern struct profi_setting profi_signals_setting PROF_IMPL_HIDDEN;

/*
 * Puts the handler in place or takes it away, as the setting says. Where the program will not
 * see the handler, that is done at load: a runtime that installs its own before prof starts, as
 * LLVM does, passes the signal on to the one that it found.
 */
void profi_signals_apply(void);

/* The program has set this signal's action, perhaps to the default. For any signal. */
void profi_signal_changed(int number);

/* After kill, which would not have returned if the signal ends the process. */
void profi_signal_sent_to_self(int number);

bool profi_is_own_handler(sighandler_t handler);

#endif
