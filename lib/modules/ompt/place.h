/* SPDX-License-Identifier: MIT */
/* Naming a place in the code, alike in every process that runs the same files. */
#ifndef PROFI_OMPT_PLACE_H
#define PROFI_OMPT_PLACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * These two find their libraries beforehand. A worker must not ask the dynamic linker, whose lock
 * the primary thread holds if its region is in a constructor of a library that is being opened.
 */
void profi_ompt_prepare_places(void);
void profi_ompt_prepare_lines(void);

/* place.c. False, and an empty text, for NULL and for an address in the OpenMP runtime itself. */
bool profi_ompt_place(const void *return_address, char *text, size_t size);

/* lines.c. Writes "file:line" for an address in the open ELF file, if it can be had. */
bool profi_ompt_line(int file, uint64_t address, char *text, size_t size);

#endif
