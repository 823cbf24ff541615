/* SPDX-License-Identifier: MIT */
/* A file that prof keeps open, in a program that may close any descriptor and use it again. */
#ifndef PROFI_TRACE_DESCRIPTOR_H
#define PROFI_TRACE_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* All zero while there is none, since it never takes the number of a standard stream. */
struct profi_descriptor {
	int fd;
	dev_t device;
	ino_t inode;
	uint64_t size;
};

/* Both give 0 or a negative errno value. Opening waits for no reader of a FIFO; writes append. */
int profi_descriptor_open(struct profi_descriptor *file, const char *path, int flags, mode_t mode);
int profi_descriptor_write(struct profi_descriptor *file, const void *data, size_t size);

/* Creates a file of a new name in the path's folder, and gives that name, to be freed. */
int profi_descriptor_open_beside(struct profi_descriptor *file, const char *path, mode_t mode,
				 char **name);

bool profi_descriptor_is_ours(const struct profi_descriptor *file);

/* Leaves alone one that is no longer ours. */
int profi_descriptor_close(struct profi_descriptor *file);

#endif
