/* SPDX-License-Identifier: MIT */
/* Finding the file to which a stripped one's symbols and lines were moved. */
#ifndef PROFI_DEBUG_FILE_H
#define PROFI_DEBUG_FILE_H

/* For an open file and its path, once libdw is loaded. Gives a descriptor, or a negative number. */
int profi_debug_file_open(int fd, const char *path);

#endif
