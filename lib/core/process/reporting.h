/* SPDX-License-Identifier: MIT */
/* Writing reports: on request, and at the outermost prof_finalize. */
#ifndef PROFI_REPORTING_H
#define PROFI_REPORTING_H

#include "profile/profile.h"

int profi_init(int *argc, char ***argv);
int profi_finalize(void);
int profi_report(const char *outputs);

/* Writes the setting's files now, so that the exit need not. */
int profi_write_merged_files(struct profi_profile *profile);
int profi_write_report(struct profi_profile *profile, const char *outputs, bool is_merged);

/* The steps, for the last report. This is of the figures and of where they go. */
uint64_t profi_report_digest(bool is_merged);

/* The setting's PROFI_TO_* bits, less the files if they hold all this. Before the snapshot. */
unsigned profi_targets_due(uint64_t digest);

/* It warns of a failure. One that is optional is not annotated if it is an idle child's. */
int profi_report_snapshot(struct profi_profile *profile, bool is_optional);
void profi_annotate(struct profi_profile *profile);
bool profi_is_idle_child(const struct profi_profile *profile);
int profi_write_files(struct profi_profile *profile, uint64_t digest, bool is_merged);

/* The program's own output comes first, unless another thread is in the middle of it. */
void profi_flush_streams(unsigned targets);
int profi_write_streams(const struct profi_profile *profile, unsigned targets);

#endif
