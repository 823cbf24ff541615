/* SPDX-License-Identifier: MIT */
/* The inverse of the JSON writer. It takes any bytes, and prints nothing. */
#ifndef CLI_READ_H
#define CLI_READ_H

#include "cli/cli.h"
#include "profile/profile.h"

/* Fills an empty profile, or leaves it empty and gives the cause, which may quote the bytes. */
bool cli_read_json(struct profi_profile *profile, const char *bytes, size_t size,
		   struct cli_text *why);

#endif
