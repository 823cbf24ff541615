/* SPDX-License-Identifier: MIT */
/* Writing in a program whose signals are not ours to raise, and which may close any descriptor. */
#ifndef PROFI_WRITE_H
#define PROFI_WRITE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Writes it all, and raises neither SIGPIPE nor SIGXFSZ. It allocates nothing. */
int profi_write_all(int fd, const void *data, size_t size);

/* Enough to tell if the program has closed it and used it again. All zero while there is none. */
struct profi_descriptor {
	int fd;
	dev_t device;
	ino_t inode;
	uint64_t size;
};

/* Each gives 0 or a negative errno value. Opening waits for no reader of a FIFO; writes append. */
int profi_descriptor_open(struct profi_descriptor *file, const char *path, int flags, mode_t mode);
int profi_descriptor_adopt(struct profi_descriptor *file, int fd);
int profi_descriptor_write(struct profi_descriptor *file, const void *data, size_t size);

bool profi_descriptor_is_ours(const struct profi_descriptor *file);

/* Leaves alone one that is no longer ours. */
int profi_descriptor_close(struct profi_descriptor *file);

#endif
