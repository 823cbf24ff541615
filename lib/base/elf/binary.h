/* SPDX-License-Identifier: MIT */
/* What an ELF file on disk says about how it is loaded. */
#ifndef PROFI_BINARY_H
#define PROFI_BINARY_H

#include <link.h>
#include <stdbool.h>

struct profi_binary {
	int fd;
	ElfW(Ehdr) header;
};

/* Each is false if the file does not have what is asked for. */
bool profi_binary_of(int fd, struct profi_binary *binary);
bool profi_binary_read(const struct profi_binary *binary, ElfW(Off) offset, void *data,
		       size_t size);
bool profi_binary_segment(const struct profi_binary *binary, size_t index, ElfW(Phdr) * segment);
bool profi_binary_segment_at(const struct profi_binary *binary, ElfW(Off) offset,
			     ElfW(Phdr) * segment);

/* False also for a file that is unreadable, or not ELF of this machine's word size. */
bool profi_binary_is_static(const char *path);

/* True if the test holds for the name of any library that the file itself needs. */
bool profi_binary_needs(const char *path, bool (*test)(const char *name, const void *arg),
			const void *arg);

#endif
