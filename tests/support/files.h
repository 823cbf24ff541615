/* SPDX-License-Identifier: MIT */
/* Files in the scratch folder, which is the working directory. What fails here fails the test. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Called around each test. Both return 0 or -1. */
int scratch_enter(void);
int scratch_leave(void);

/* The scratch folder's absolute path. Not for scenarios. */
const char *scratch_path(void);

/* Texts end with a 0 byte and last until the test ends. */
char *read_file(const char *path);
char *read_descriptor(int fd);

/* The names in a folder, hidden ones too, sorted and with a space between each two. */
char *list_folder(const char *path);

void write_file(const char *path, const char *text);
bool file_exists(const char *path);

#endif
