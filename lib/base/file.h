/* SPDX-License-Identifier: MIT */
/*
 * Writing a file whole or not at all. Symbolic links are followed, even to a file that is not there
 * yet. A device, a FIFO and the program's own stdout or stderr are written in place.
 */
#ifndef PROFI_FILE_H
#define PROFI_FILE_H

#include "base/write.h"

/* Writes the contents, and leaves the descriptor open. 0 or a negative errno value. */
typedef int (*profi_file_filler)(int fd, const void *arg);

/* After any failure, what was at the path is still there. The filler runs once at most. */
int profi_file_write(const char *path, profi_file_filler fill, const void *arg);

/* What profi_file_write() would fail with, as far as that is known without creating a file. */
int profi_file_check(const char *path);

/* As the process ends: removes the temporary files of writes that will not be finished. */
void profi_file_abandon_all(void);

/* A file for reading and writing, in the path's folder, which is gone once it is closed. */
int profi_file_open_nameless(struct profi_descriptor *file, const char *path);

#endif
