/* SPDX-License-Identifier: MIT */
/* Telling the time that MPI calls wait for another rank from the time that their transfer takes. */
#ifndef PROFI_WAITS_H
#define PROFI_WAITS_H

#include "profile/profile.h"

/* Fills in MPI_WAIT from the samples of several ranks, unless there are none. 0 or -ENOMEM. */
int profi_waits_estimate(struct profi_profile *profile);

#endif
