/* SPDX-License-Identifier: MIT */
/* The inverse of the JSON writer. It takes any bytes, and prints nothing. */
#ifndef PROFI_JSON_READ_H
#define PROFI_JSON_READ_H

#include "base/phrase.h"
#include "profile/profile.h"

/* Fills an empty profile, or leaves it empty and gives the cause, which may quote the bytes. */
bool profi_read_json(struct profi_profile *profile, const char *bytes, size_t size,
		     struct profi_phrase *why);

#endif
