/* SPDX-License-Identifier: MIT */
/* Choosing one among the copies of a module. */
#ifndef PROFI_CLAIMS_H
#define PROFI_CLAIMS_H

/* The first offer for a role holds it, and is what every later one gets back. */
const void *profi_claim(const char *role, const void *offer);

#endif
