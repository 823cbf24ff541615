/* SPDX-License-Identifier: MIT */
/* When reports are written: on request, at the outermost prof_finalize, and at exit. */
#ifndef PROFI_REPORTING_H
#define PROFI_REPORTING_H

#include "profile/profile.h"

int profi_init(int *argc, char ***argv);
int profi_finalize(void);
int profi_report(const char *outputs);

/* Writes the setting's files now, so that the exit need not. */
int profi_write_merged_files(struct profi_profile *profile);
int profi_write_report(struct profi_profile *profile, const char *outputs, bool is_merged);

/* After a merge only rank 0 has a profile, and the others give NULL. */
void profi_write_merged_at_exit(struct profi_profile *merged);
void profi_write_at_exit(void);

#endif
