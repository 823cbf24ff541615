/* SPDX-License-Identifier: MIT */
#ifndef TESTS_LEAKS_H
#define TESTS_LEAKS_H

/*
 * Before a command whose runtime leaks through the C library or through a plug-in that it unloads.
 * Only the slow unwinder gets from there to a name in tests/leaks.supp.
 */
#define WHOLE_STACKS "LSAN_OPTIONS=\"$LSAN_OPTIONS fast_unwind_on_malloc=0\" "

#endif
