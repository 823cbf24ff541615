/* SPDX-License-Identifier: MIT */
/* Where reports go: a list of streams and paths. */
#ifndef PROFI_OUTPUTS_H
#define PROFI_OUTPUTS_H

#include "core/state/settings.h"
#include "profile/profile.h"

enum {
	PROFI_TO_FILES = 1,
	PROFI_TO_STDOUT = 2,
	PROFI_TO_STDERR = 4,
	PROFI_TO_STREAMS = PROFI_TO_STDOUT | PROFI_TO_STDERR,
};

extern struct profi_setting profi_output_setting PROF_IMPL_HIDDEN;

/* NULL if the list is good, or else what is wrong with it. */
const char *profi_outputs_check(const char *list);

/* NULL if it cannot be had. */
const struct profi_name *profi_working_folder(void);

/* Warns if a file cannot be written, and says when and with what result. */
void profi_outputs_check_path(const char *item, const struct profi_name *folder,
			      const char *or_else);

/* Fixes the folder that the setting's paths start from, and warns of those that will fail. */
void profi_outputs_prepare(void);

/* That folder, or NULL. */
const char *profi_outputs_folder(void);

/*
 * The path that an item of a setting stands for in this process, to be freed; NULL without memory.
 * It is about to be written, so other programs of the same prof run keep off it from now on.
 */
char *profi_outputs_expand(const char *item, const struct profi_name *folder, bool is_merged);

/* In the next two, a NULL list is the setting. This gives its PROFI_TO_* bits. */
unsigned profi_outputs_targets(const char *list);

/* Tries every file and returns the first error. A failure joins the profile's problems. Unless the
 * profile is merged, a rank's paths get its number. */
int profi_outputs_write_files(struct profi_profile *profile, const char *list, bool is_merged);

#endif
