/* SPDX-License-Identifier: MIT */
/* Keeps the program's state out of prof's work, and prof's work out of the program's state. */
#ifndef PROFI_GUARD_H
#define PROFI_GUARD_H

#include <errno.h>
#include <locale.h>
#include <stdint.h>

struct profi_guard {
	int saved_errno;
	int cancel_state;
	locale_t locale;
	uint64_t float_control;
	uint64_t float_status;
};

/* Holds off cancellation, selects the C locale, masks floating-point traps and saves errno. */
struct profi_guard profi_guard_enter(void);
void profi_guard_leave(const struct profi_guard *guard);

/* Guards the rest of the block. */
#define PROFI_GUARDED()                                                                \
	__attribute__((cleanup(profi_guard_leave), unused)) struct profi_guard guard = \
		profi_guard_enter()

static inline void profi_restore_errno(const int *saved)
{
	errno = *saved;
}

/* Keeps only errno, for the rest of the block. */
#define PROFI_KEEP_ERRNO() \
	__attribute__((cleanup(profi_restore_errno), unused)) const int saved_errno = errno

#endif
