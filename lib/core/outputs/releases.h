/* SPDX-License-Identifier: MIT */
/*
 * Copies of prof from other releases. Each release keeps its own records. The oldest writes to the
 * paths of the settings, since it cannot know of the others, and each later one steps aside.
 */
#ifndef PROFI_RELEASES_H
#define PROFI_RELEASES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#define PROFI_NOTE_NAME "prof"

/* What an object's ELF note says. All zero if it has none. */
struct profi_copy {
	uint32_t release; /* less for an older one */
	void *variable;
};

struct profi_copy profi_copy_in(const struct dl_phdr_info *object);

/* Finds the objects of older releases, and tells of each once. No lock may be held. */
void profi_releases_look(void);
void profi_releases_after_fork(void);

/* Whether a look has found one. */
bool profi_has_older_release(void);

#endif
