/* SPDX-License-Identifier: MIT */
/* The values that the program sets for the sampler to read. */
#ifndef PROFI_GAUGES_H
#define PROFI_GAUGES_H

#include "services/sampler/bins.h"

/* Until this, gauges are checked but not kept. Needs the lock. */
void profi_gauges_start(void);

/* Fills in the gauges and the thread cap. Takes no lock. */
void profi_gauges_read(struct profi_sample *sample);

int profi_set_gauge(const char *name, double value);

#endif
