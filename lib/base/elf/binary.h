/* SPDX-License-Identifier: MIT */
/* What an ELF file on disk says about how it is loaded. */
#ifndef PROFI_BINARY_H
#define PROFI_BINARY_H

#include <stdbool.h>

/* False also for a file that is unreadable, or not ELF of this machine's word size. */
bool profi_binary_is_static(const char *path);

/* True if the test holds for the name of any library that the file itself needs. */
bool profi_binary_needs(const char *path, bool (*test)(const char *name, const void *arg),
			const void *arg);

#endif
