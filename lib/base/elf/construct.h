/* SPDX-License-Identifier: MIT */
/* Naming the place of an OpenMP construct, alike on every runtime. */
#ifndef PROFI_CONSTRUCT_H
#define PROFI_CONSTRUCT_H

#include <stdbool.h>
#include <stdint.h>

enum {
	PROFI_MAX_CONSTRUCT_PLACE = 700
};

/*
 * Finds its libraries beforehand. A worker must not ask the dynamic linker, whose lock the primary
 * thread holds if its region is in a constructor of a library that is being opened.
 */
void profi_construct_prepare(void);

/*
 * From the return address of the call into the runtime, and the function that gcc has made of the
 * construct's body. Either may be 0. False, with an empty text, if the construct is the runtime's.
 */
bool profi_construct_place(uintptr_t code, uintptr_t body, char text[PROFI_MAX_CONSTRUCT_PLACE]);

#endif
