/* SPDX-License-Identifier: MIT */
/* OpenACC's constructs as events, in a program that links prof. See prof-openacc(7). */
#ifndef PROF_OPENACC_H
#define PROF_OPENACC_H

#include "prof.h"

#ifdef __cplusplus
extern "C" {
#endif

/* prof_acc_start(3) */
#ifdef PROF_DISABLE
static inline void prof_acc_start(void)
{
}
#else
void prof_acc_start(void);
#endif

#ifdef __cplusplus
}
#endif

#endif /* PROF_OPENACC_H */
