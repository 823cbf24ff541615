/* SPDX-License-Identifier: MIT */
/* Inputs, each of which is a JSON profile or a live folder. */
#ifndef PROFI_INPUT_H
#define PROFI_INPUT_H

#include "profile/profile.h"
#include "read/source.h"

enum {
	PROFI_INPUT_MOST_MIB = 512,
};

/* Fills an empty profile, or leaves it empty and complains of the file and the cause. */
bool profi_input_read(struct profi_profile *profile, const char *path,
		      const struct profi_read_options *options);

/* Says nothing, and any thread may call it. False for all but a good, regular, small file. */
bool profi_input_try(struct profi_profile *profile, const char *path);

/*
 * Reads several inputs and merges them: the pieces of one run as its ranks, and runs one after
 * another. An input that repeats some of another is refused.
 */
bool profi_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
			const struct profi_read_options *options);

#endif
