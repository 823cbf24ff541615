/* SPDX-License-Identifier: MIT */
/* What the command reads: JSON profiles and live folders. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "profile/profile.h"

/*
 * Fills an empty profile from a JSON file or a live folder, or prints one line that names the
 * file and the cause and leaves it empty. The prefix, or NULL, picks among a folder's runs.
 */
bool cli_input_read(struct profi_profile *profile, const char *path, const char *run_prefix);

/* Prints nothing, and any thread may call it. False for all but a good, regular, small file. */
bool cli_input_try(struct profi_profile *profile, const char *path);

/*
 * Reads several inputs and merges them: the pieces of one run as its ranks, and runs one after
 * another. An input that repeats some of another is refused.
 */
bool cli_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
		      const char *run_prefix);

#endif
