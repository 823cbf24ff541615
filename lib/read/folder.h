/* SPDX-License-Identifier: MIT */
/* The inputs that paths stand for, when some are folders of profiles and reports. */
#ifndef PROFI_READ_FOLDER_H
#define PROFI_READ_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

#include "read/source.h"

struct profi_listed_input {
	char *path;
	bool may_be_copy; /* a report that was found in a folder, perhaps beside its run's JSON */
};

struct profi_input_list {
	struct profi_listed_input *items;
	size_t count;
};

/*
 * Adds a folder's profiles and reports, or else the path itself, for the reader to take or to
 * refuse. Complains if it fails.
 */
bool profi_input_list_add(struct profi_input_list *list, const struct profi_source *source,
			  bool prefers_live);
void profi_input_list_free(struct profi_input_list *list);

#endif
