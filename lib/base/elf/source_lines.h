/* SPDX-License-Identifier: MIT */
/* Source lines, from libdw if the machine has it. */
#ifndef PROFI_SOURCE_LINES_H
#define PROFI_SOURCE_LINES_H

#include <stddef.h>
#include <stdint.h>

/* Loads the library, and so takes the loader's lock. The readers do not. */
void profi_lines_prepare(void);

/* Each is a profi_line_reader: for an instruction, and for the function that begins there. */
void profi_line_of_code(int file, uint64_t address, char *text, size_t size);
void profi_line_of_function(int file, uint64_t address, char *text, size_t size);

#endif
