/* SPDX-License-Identifier: MIT */
/* The last report of a process, however it ends. */
#ifndef PROFI_ENDING_H
#define PROFI_ENDING_H

/* In the elected copy. The report is the job's if there has been a merge. */
void profi_exit(void);

/* For a module, before it passes on the named call, which ends the process. */
void profi_abort_begins(const char *call);

#endif
