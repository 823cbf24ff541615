/* SPDX-License-Identifier: MIT */
/* Work that needs malloc or the loader, for a thread that may have been interrupted in either. */
#ifndef PROFI_APART_H
#define PROFI_APART_H

/*
 * Does it in a copy of the process, which the program does not hear of. Only what it stores in
 * shared mappings comes back. The copy is ended once it is stuck, or after so many milliseconds.
 */
void profi_apart(void (*work)(void *arg), void *arg, long most_ms);

#endif
