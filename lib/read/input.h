/* SPDX-License-Identifier: MIT */
/* Inputs, each of which is a JSON profile, an HTML report or a live folder. */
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

/* Whether it is a page that is no report, or the JSON of prof diff or prof scale. */
bool profi_input_is_other_output(const char *path);

/* It may keep the profile, if it leaves an empty one. 0 or a negative errno value. */
typedef int (*profi_run_taker)(void *taker, struct profi_profile *run);

/*
 * Reads several inputs, and hands over each run as a whole. Runs that came merged stay so. An input
 * that repeats some of another is refused. A folder stands for the profiles and reports in it, if
 * it has any.
 */
bool profi_inputs_each_run(char *const *paths, size_t count,
			   const struct profi_read_options *options, profi_run_taker take,
			   void *taker);

/*
 * The same, into one empty profile in which the runs come one after another. Here a folder's live
 * files go before its profiles.
 */
bool profi_inputs_merge(struct profi_profile *profile, char *const *paths, size_t count,
			const struct profi_read_options *options);

#endif
