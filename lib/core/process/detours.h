/* SPDX-License-Identifier: MIT */
/* Hearing of the program's calls of a few functions of the C library, which work as before. */
#ifndef PROFI_DETOURS_H
#define PROFI_DETOURS_H

#include <stdbool.h>

/*
 * Only from a constructor, when all objects that are listed are whole. Later ones get theirs at the
 * next dlsym. False in a static program.
 */
bool profi_lay_detours(void);

#endif
