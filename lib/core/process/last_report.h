/* SPDX-License-Identifier: MIT */
/* What the last report of a process holds, and where it goes if it cannot go where it should. */
#ifndef PROFI_LAST_REPORT_H
#define PROFI_LAST_REPORT_H

#include "profile/profile.h"

/* Why a process ends before its time. */
struct profi_cause {
	const char *fate;       /* such as "called MPI_Abort" */
	bool reaches_all_ranks; /* as a rule, so that one can speak for them */
	const char *call;       /* by which the process ends the job, or NULL */
};

/* After a merge only rank 0 has a profile, and the others give NULL. _exit flushes no stream. */
void profi_write_merged_at_exit(struct profi_profile *merged, bool flushes);
void profi_write_at_exit(bool flushes);

/* The profile so far. It calls on no runtime, and waits for no thread. Needs the lock. */
void profi_write_suddenly(const struct profi_cause *cause);

#endif
