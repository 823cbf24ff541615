/* SPDX-License-Identifier: MIT */
/*
 * The last report of a process, however it ends. One thread writes it, once, on a stack and with
 * memory of prof's own, since even exit may be called from a signal handler.
 */
#ifndef PROFI_ENDING_H
#define PROFI_ENDING_H

#include "core/process/last_report.h"

void profi_ending_after_fork(void);

/* Once, from a constructor. */
void profi_ending_watch_main(void);

/* After a fatal signal it does not return. For a thread that blocks the signal, and so runs on. */
void profi_heed_doom(void);

/* As a thread calls exit, and at the very end of it. */
void profi_exit_begins(int status);
void profi_exit(void);

/* As a thread calls _exit. Only a process that has worked under the sampler writes a report then.
 */
void profi_exit_at_once(void);

/* For a module, before it passes on the named call, which ends the job. */
void profi_abort_begins(const char *call);

/* The rest is for the handler of a fatal signal. This is false once the report is written. */
bool profi_has_last_report_due(void);
bool profi_is_last_writer(void);
bool profi_become_last_writer(void);

/* For the last writer, which holds a guard and the lock. */
void profi_end_suddenly(const struct profi_cause *cause);

/* This process is a rank's helper, whose end no launcher takes for that of the job. */
void profi_leave_ranks(void);

#endif
