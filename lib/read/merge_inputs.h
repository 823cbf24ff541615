/* SPDX-License-Identifier: MIT */
/* Many inputs as one profile. */
#ifndef PROFI_MERGE_INPUTS_H
#define PROFI_MERGE_INPUTS_H

#include "read/input.h"

/*
 * Reads several inputs and merges them: the pieces of one run as its ranks, and runs one after
 * another. An input that repeats some of another is refused.
 */
bool profi_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
			const struct profi_read_options *options);

#endif
