/* SPDX-License-Identifier: MIT */
/* Keys and values that describe the run. */
#ifndef PROFI_METADATA_H
#define PROFI_METADATA_H

#include "profile/profile.h"

int profi_set_metadata(const char *key, const char *value);

/* Adds the user's, and what prof gathers where the user has not set the key. Needs the lock. */
int profi_metadata_collect(struct profi_profile *profile);

#endif
