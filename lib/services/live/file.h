/* SPDX-License-Identifier: MIT */
/*
 * The file behind a process's arenas. No descriptor stays open, since the program may close it and
 * use the number again. Calls give 0 or a negative errno value, and need the lock.
 */
#ifndef PROFI_LIVE_FILE_H
#define PROFI_LIVE_FILE_H

#include <limits.h>

#include "services/live/layout.h"

struct profi_live_file {
	char path[PATH_MAX];
	dev_t device;
	ino_t inode;
	struct profi_live_prefix *prefix; /* the mapping of the header */
	size_t header_size;
	uint64_t length;
	struct profi_live_root *root;
};

/*
 * Makes the file under a name that readers pass over, and then gives it its own. The first gives
 * -EBUSY if a running process has that name, and -EEXIST if one that is gone has.
 */
int profi_live_create(struct profi_live_file *file, const char *folder, const char *name);
int profi_live_reveal(struct profi_live_file *file);

/* Lets go of the header; the first also deletes a file that was never revealed. */
void profi_live_discard(struct profi_live_file *file);
void profi_live_forget(struct profi_live_file *file);

/* Puts the file behind a chunk, whose address and first bytes stay as they are. */
int profi_live_attach(struct profi_live_file *file, struct profi_chunk *chunk, size_t used);

/* Puts ordinary memory behind it again. Without is_alone it may fail, but disturbs no reader. */
void profi_live_detach(struct profi_chunk *chunk, bool is_alone);

#endif
