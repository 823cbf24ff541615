/* SPDX-License-Identifier: MIT */
/* Writing to a descriptor in a program whose signals are not ours to raise. */
#ifndef PROFI_WRITE_H
#define PROFI_WRITE_H

#include <stddef.h>

/* Writes it all, and raises neither SIGPIPE nor SIGXFSZ. It allocates nothing. */
int profi_write_all(int fd, const void *data, size_t size);

#endif
