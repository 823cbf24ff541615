/* SPDX-License-Identifier: MIT */
/* The C++ runtime's demangler, for modules. prof does not link that runtime. */
#ifndef PROFI_DEMANGLE_H
#define PROFI_DEMANGLE_H

#include <stddef.h>

typedef char *(*profi_demangler)(const char *name, char *buffer, size_t *size, int *status);

/* NULL if the process has none. It takes the loader's lock. */
profi_demangler profi_find_demangler(void);

#endif
