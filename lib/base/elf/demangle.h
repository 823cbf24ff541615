/* SPDX-License-Identifier: MIT */
/* Symbols as their programmers wrote them. prof does not link the C++ runtime, which knows how. */
#ifndef PROFI_DEMANGLE_H
#define PROFI_DEMANGLE_H

#include <stddef.h>

typedef char *(*profi_demangler)(const char *name, char *buffer, size_t *size, int *status);

/* NULL if the process has none. */
profi_demangler profi_find_demangler(void);

/* From C, C++ or gfortran, less what the compiler has appended. It may load the C++ runtime. */
void profi_readable_function(const char *symbol, char *text, size_t size);

#endif
