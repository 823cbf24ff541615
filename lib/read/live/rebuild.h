/* SPDX-License-Identifier: MIT */
/*
 * A sound copy of a live file's logs, in this version's own structs, so that the code that takes a
 * snapshot of a process serves for a file too.
 */
#ifndef PROFI_LIVE_REBUILD_H
#define PROFI_LIVE_REBUILD_H

#include "read/live/image.h"

struct profi_rebuilt {
	struct profi_image *image;
	struct profi_registry registry; /* its arena holds all the copies */
	struct profi_table copies;      /* by kind and by the writer's address */
	uint64_t budget; /* bytes left to allocate, which bounds the work that a file can ask for */
	uint64_t latest_ticks; /* the last moment at which a thread is known to have run */
	bool lacks_memory;
};

/* Zeroed, or NULL. */
void *profi_rebuilt_take(struct profi_rebuilt *rebuilt, size_t size);

/* The copy of a name, or of a bare text. NULL if there is none to be had. */
struct profi_name *profi_rebuild_name(struct profi_rebuilt *rebuilt, uint64_t address);
struct profi_name *profi_rebuild_text(struct profi_rebuilt *rebuilt, uint64_t address);

/* Adds one log to the registry. After a stop, it takes the lists as they were then. */
void profi_rebuild_log(struct profi_rebuilt *rebuilt, const char *record, bool has_stopped);

void profi_rebuilt_free(struct profi_rebuilt *rebuilt);

#endif
