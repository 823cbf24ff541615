/* SPDX-License-Identifier: MIT */
/* Holding prof to the model. The first difference fails the process. */
#ifndef TESTS_MODEL_COMPARE_H
#define TESTS_MODEL_COMPARE_H

#include "model/model.h"

/* With a budget, the times of a row that is flagged as estimated may be anything from 0 up. */
extern bool allows_estimates;

/* The number is that of the calling thread. */
void compare_queries(int thread);
void compare_profile(const json_t *profile);

#endif
