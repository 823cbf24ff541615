/* SPDX-License-Identifier: MIT */
/* Fortran's names, which have a length in place of a NUL, and may be padded with blanks. */
#ifndef PROFI_FORTRAN_NAMES_H
#define PROFI_FORTRAN_NAMES_H

#include <stddef.h>

struct profi_c_string {
	char *text; /* NULL if there is no memory */
	char buffer[256];
};

#define PROFI_C_STRING(variable) \
	struct profi_c_string variable __attribute__((cleanup(profi_c_string_free)))

const char *profi_without_blanks(struct profi_c_string *copy, const char *text, size_t length);
void profi_c_string_free(struct profi_c_string *copy);

/* For the module too. Neither copies a name in the usual case. */
void prof_impl_fortran_start(const char *name, size_t length);
void prof_impl_fortran_stop(const char *name, size_t length);

#endif
