/* SPDX-License-Identifier: MIT */
/*
 * One report for a process and its workers. Each snapshot that a worker takes for a report goes to
 * the mailbox of the first process, and each of that one's gains what the mailbox holds.
 */
#ifndef PROFI_PYTHON_WORKERS_H
#define PROFI_PYTHON_WORKERS_H

#include "python/extension/mailbox.h"

/* The mailbox for this process's workers, which is made if need be. All zero if it cannot be. */
const struct profi_mailbox *profi_workers_mailbox(void);

/*
 * Makes this process a worker, with no outputs of its own. Unless the stage is NULL it goes on in
 * that one, as a fork would have. False if the mailbox is out of reach.
 */
bool profi_workers_join(const struct profi_mailbox *box, const char *stage);

#endif
