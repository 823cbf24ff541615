/* SPDX-License-Identifier: MIT */
/* Random profiles that use every table, and a comparison that no order of a table affects. */
#ifndef TESTS_MODEL_PROFILES_H
#define TESTS_MODEL_PROFILES_H

#include "profile/profile.h"

/* What one process of a run might have recorded. The caller frees it. */
struct profi_profile random_profile(uint64_t *random, uint32_t run, uint32_t rank);

/* Reals may differ by the given fraction, and nothing else at all. The context heads a failure. */
void assert_same_profile(const struct profi_profile *actual, const struct profi_profile *expected,
			 double tolerance, const char *context);

#endif
