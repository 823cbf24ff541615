/* SPDX-License-Identifier: MIT */
/* Keys and values that describe the run. */
#ifndef PROFI_METADATA_H
#define PROFI_METADATA_H

#include "profile/profile.h"

/* A new value goes into the spare buffer, so the one in use is always whole. */
struct profi_metadata_entry {
	struct profi_metadata_entry *older;
	const struct profi_name *key;
	char *buffers[2];
	size_t sizes[2];
	unsigned in_use;
};

int profi_set_metadata(const char *key, const char *value);

enum {
	PROFI_DATE_SIZE = 80
};

/* In UTC, as ISO 8601 has it. */
void profi_start_date(char text[PROFI_DATE_SIZE]);

/*
 * Adds the user's, what prof gathers where the user has not set the key, and the process's place in
 * its run. Needs the lock.
 */
int profi_metadata_collect(struct profi_profile *profile);

#endif
