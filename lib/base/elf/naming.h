/* SPDX-License-Identifier: MIT */
/* The functions and source lines of many addresses at once. */
#ifndef PROFI_NAMING_H
#define PROFI_NAMING_H

#include "base/elf/code.h"
#include "base/elf/source_lines.h"

/* The caller's record begins with one, and gives the first two members. */
struct profi_named_code {
	struct profi_code code;
	uint64_t weight;      /* files with much of it are named first */
	const char *function; /* NULL where the file has no symbol for it */
	struct profi_source_line line, function_line;
};

/* It holds the texts, until it is freed. */
struct profi_naming {
	struct profi_naming_memory *memory;
};

/*
 * Names the records, and leaves them in order of file and offset. Code that was inlined has the
 * function that it lies in, unless its own is asked for, which takes far longer. The thread that
 * has left malloc gets no more than the symbols as they stand, unless the rest can be had in so
 * many milliseconds.
 */
struct profi_naming profi_name_all(void *records, size_t count, size_t size, bool names_inlined,
				   long most_ms);
void profi_naming_free(struct profi_naming naming);

/*
 * The function that begins there, or else "FILE+0xOFFSET". The first call for a file names all of
 * its functions, since later ones may come from inside malloc, or from a signal handler.
 */
void profi_name_function(struct profi_code code, char *text, size_t size);

#endif
